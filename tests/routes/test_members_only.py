"""A site for members only, as someone who is not one."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from studyapp.accounts.models import Learner
from studyapp.teaching.cohorts.models import Cohort
from tests.pages import answer

OPEN = {
    "healthz",
    "readyz",
    "privacy",
    "service-worker",
    "offline:manifest",
    "offline:unavailable",
    "cohorts:join",
    "cohorts:enter-code",
    "lab:run",
    *(f"accounts:{name}" for name in ("login", "signup", "reset", "confirm-reset")),
    *(f"lab-api:{name}" for name in ("start", "run", "messages", "report", "retry")),
}
NEWCOMER = {"username": "new", "password1": "a long passphrase", "password2": "a long passphrase"}


def open_routes(patterns, namespace=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            prefix = f"{entry.namespace}:" if entry.namespace else namespace
            yield from open_routes(entry.url_patterns, prefix)
        elif not getattr(entry.callback, "login_required", True):
            yield namespace + (entry.name or str(entry.pattern))


def with_the_cookies_of(client):
    """A client reads the middleware's settings once, at its first request."""
    new = Client()
    new.cookies = client.cookies
    return new


def test_only_these_routes_are_open():
    unnamed = {"lab-api:<uuid:run_id>", "lab-api:<path:rest>"}
    assert set(open_routes(get_resolver().url_patterns)) == OPEN | unnamed | {"admin:login"}


@pytest.mark.parametrize("is_guest", [False, True])
def test_every_other_route_asks_for_a_sign_in_even_once_cached(world, settings, is_guest):
    earlier = Client()
    for address in ("/en/", "/en/reference/statuses/", "/en/guide/basics/", "/en/images/dot.png"):
        assert earlier.get(address).status_code == 200
    if is_guest:
        answer(earlier, "two-statuses")
    settings.MEMBERS_ONLY = True
    outsider = with_the_cookies_of(earlier)
    for name in world.addresses.keys() - OPEN:
        for method in (outsider.get, outsider.head, outsider.post):
            response = method(world.addresses[name])
            assert response.status_code == 302, name
            assert response.url.startswith("/en/accounts/login/?next="), name
    assert outsider.get("/en/search/?q=429", headers={"HX-Request": "true"}).status_code == 403


def test_a_member_gets_responses_that_no_proxy_may_keep(world, settings):
    settings.MEMBERS_ONLY = True
    member = with_the_cookies_of(world.client)
    for address in ("/en/reference/statuses/", "/en/images/dot.png"):
        response = member.get(address)
        assert response.status_code == 200
        assert "private" in response["Cache-Control"]


def test_a_lab_run_works_from_outside_but_cannot_be_started_there(world, settings):
    settings.MEMBERS_ONLY = True
    program = Client()
    for name in ("lab-api:run", "lab:run", "healthz", "readyz", "privacy"):
        assert program.get(world.addresses[name]).status_code == 200, name
    refusal = program.post("/lab/")
    assert (refusal.status_code, refusal.json()["error"]["type"]) == (403, "permission_error")


def test_only_a_join_link_leads_to_an_account(course, learner, settings):
    settings.MEMBERS_ONLY = True
    cohort, newcomer = Cohort.objects.create(instructor=learner, name="Evening"), Client()
    for query in ("", "?next=/en/", "?next=/en/join/wrong/"):
        assert newcomer.post(f"/en/accounts/signup/{query}", NEWCOMER).status_code == 403
        assert "/signup/" not in newcomer.get(f"/en/accounts/login/{query}").text
    link = f"/en/join/{cohort.code}/"
    assert "/signup/" in newcomer.get(link).text
    newcomer.post(f"/en/accounts/signup/?next={link}", NEWCOMER)
    assert cohort.memberships.get().learner == Learner.objects.get(username="new")
    assert newcomer.get("/en/reference/").status_code == 200
