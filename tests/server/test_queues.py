import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from django.core.handlers.wsgi import WSGIHandler

from studyapp.server.serving.gateway import Gateway


@pytest.mark.parametrize(
    ("stuck", "method", "served", "status"),
    [
        ("/en/accounts/login/", "GET", "/healthz", 200),
        ("/en/study/", "GET", "/healthz", 200),
        # Refused for want of a token, so it has had a thread.
        ("/en/accounts/login/", "POST", "/en/study/", 403),
        ("/en/teach/content/edit/en/scenarios/a.md", "POST", "/en/study/", 403),
    ],
)
def test_a_crowd_of_forms_holds_up_no_other_queue(stuck, method, served, status):
    may_go_on = threading.Event()

    class Stuck(WSGIHandler):
        def get_response(self, request):
            if request.path == stuck:
                may_go_on.wait(30)
            return super().get_response(request)

    async def visit():
        gateway = Gateway(Stuck())
        transport = httpx2.ASGITransport(gateway)
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:
            crowd = [asyncio.create_task(client.post(stuck)) for _ in range(10)]
            await asyncio.sleep(0)  # They reach their queue first.
            assert (await client.request(method, served)).status_code == status
            assert not any(form.done() for form in crowd)
            may_go_on.set()
            await asyncio.gather(*crowd)

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread.
        pool.submit(asyncio.run, visit()).result()
