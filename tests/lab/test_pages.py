import pytest
from django.test import Client
from django.utils import timezone

from studyapp.lab.models import Run
from tests.pages import soup, text

from .calls import report, send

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
        "/en/guide/context-window/",
    ]
    assert text(page, "#tally") == "Passed: 0 · Failed: 1 · Pending: 14"


def test_a_poll_brings_only_news_and_ends_with_the_run(client):
    run = client.post("/lab/").json()
    poll = soup(client.get(run["page"])).select_one("#board")["hx-get"]
    assert client.get(poll, headers=HTMX).status_code == 204
    send(client, run["url"], "pause")
    news = client.get(poll, headers=HTMX)
    assert "pause_turn" in text(news, ".timeline")
    assert not soup(news).select("h1")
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


@pytest.mark.parametrize("extension", ["py", "ts"])
def test_a_starter_has_its_comments_in_one_language(client, extension):
    english, french = (client.get(f"/{to}/lab/lab_starter.{extension}").text for to in ("en", "fr"))
    assert ("The runner." in english, "Le lanceur." in english) == (True, False)
    assert ("The runner." in french, "Le lanceur." in french) == (False, True)
    assert 'LAB = "http://testserver/lab/"' in french


def test_the_page_gives_the_line_that_reports(client):
    run = client.post("/lab/").json()
    send(client, run["url"], "cut-json")
    line = f"""curl {run["url"]}cut-json/report -d '{{"outcome": "raised"}}'"""
    assert text(client.get(run["page"]), "#challenge-cut-json .command") == line
    form = "application/x-www-form-urlencoded"
    sent = client.post(f"{run['url']}cut-json/report", '{"outcome": "raised"}', form)
    assert sent.json()["verdict"] == "passed"


def test_a_failed_card_says_once_how_the_function_ended(client):
    run = client.post("/lab/").json()
    send(client, run["url"], "full-window")
    report(client, run["url"], "full-window", "returned", text="")
    assert text(client.get(run["page"]), "#challenge-full-window").count("returned nothing") == 1
