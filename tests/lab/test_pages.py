import pytest
from django.test import Client
from django.utils import timezone

from studyapp.lab.models import Run
from tests.pages import soup, text

from .calls import send

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def test_a_failure_shows_its_timeline_misconception_and_lesson(client):
    run = client.post("/lab/").json()
    send(client, run["url"], "full-window")
    send(client, run["url"], "full-window", max_tokens=128, stream=True)
    page = client.get(run["page"])
    assert "SSE, max_tokens 64 → 128 → 200 model_context" in text(page, ".timeline li + li")
    assert [link["href"] for link in soup(page).select("#challenge-full-window a")] == [
        "/en/reference/misconceptions/#bigger-cap-fixes-context",
        "/en/guide/stop-reasons/",
    ]
    assert text(page, "#tally") == "Passed: 0 · Failed: 1 · Pending: 14"


def test_a_poll_brings_only_news_and_ends_with_the_run(client):
    run = client.post("/lab/").json()
    poll = soup(client.get(run["page"])).select_one("#board")["hx-get"]
    assert client.get(poll, headers=HTMX).status_code == 204
    send(client, run["url"], "pause")
    news = client.get(poll, headers=HTMX)
    assert "pause_turn" in text(news, ".timeline")
    assert not soup(news).h1
    Run.objects.update(expires_at=timezone.now())
    assert client.get(poll, headers=HTMX)["HX-Refresh"] == "true"
    assert "expired" in text(client.get(run["page"]))


def test_only_the_owner_sees_a_run_listed(client, learner):
    page = client.post("/en/lab/").url
    assert page in client.get("/en/lab/").text
    assert page not in Client().get("/en/lab/").text


def test_the_starter_asks_for_verdicts_in_the_pages_language(client):
    assert 'LANGUAGE = "fr"' in client.get("/fr/lab/lab_starter.py").text
    run = client.post("/lab/", headers={"Accept-Language": "fr"}).json()
    assert "/fr/lab/" in run["page"]
    assert run["challenges"][0]["label"] == "En attente"
