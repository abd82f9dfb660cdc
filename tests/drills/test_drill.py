import re

import pytest
from django.test import Client

from studyapp.accounts.models import Learner
from studyapp.drills.models import Answer
from tests.pages import answer, hidden_fields, key_of, offered, play, soup, submit, text, verdict

pytestmark = pytest.mark.usefixtures("db", "course")

URL = "/en/drills/night-audit/"
KEY = {"layer": "integration", "class": "spend-limit", "recovery": "raise-limit"}


def last_step(client):
    return play(client, client.get(URL), {"layer": "integration", "class": "spend-limit"})


def test_steps_are_asked_one_at_a_time(client):
    page, seen = client.get(URL), []
    for name, value in KEY.items():
        seen.append({field["name"] for field in soup(page).select(".options input")})
        page = submit(client, page, {name: value})
    assert seen == [{"layer"}, {"class"}, {"recovery"}]
    assert verdict(page) == "right"


def test_nothing_of_the_answer_is_sent_before_it(client):
    french = client.get("/fr/drills/night-audit/")
    for page in (client.get(URL), last_step(client), french):
        for secret in (
            "<mark",
            "monthly cap",
            "outlasts",
            "every-429-clears",
            "data-verdict",
            "plafond mensuel",
        ):
            assert secret not in page.text


def test_the_order_survives_a_reload_and_changes_with_the_attempt(client):
    orders = set()
    for _ in range(8):
        page = last_step(client)
        reloaded = client.get(f"{URL}?{page.request['QUERY_STRING']}")
        assert offered(reloaded, "recovery") == offered(page, "recovery")
        orders.add(tuple(offered(page, "recovery")))
        submit(client, page, {"recovery": "raise-limit"})
    assert len(orders) > 1


def test_feedback_names_the_misconception_its_trap_and_the_rows(client):
    page = answer(client, "night-audit", recovery="backoff")
    assert verdict(page) == "partly"
    assert "First step that went wrong: recovery" in text(page)
    assert "Exam trap: Retry storm" in text(page, ".misconception")
    links = {link["href"] for link in soup(page).select("main a")}
    assert {
        "/en/reference/misconceptions/#retry-everything",
        "/en/reference/statuses/#429",
    } <= links
    assert text(page, "pre mark") == "enforced_spend_limit_reached"
    reasons = [reason.get_text().strip() for reason in soup(page).select(".marked .why")]
    assert len(reasons) == 6 + 5 + 5
    assert all(reasons)


def test_a_recovery_that_follows_a_wrong_class_is_one_mistake(client):
    page = answer(client, "night-audit", **{"class": "transient", "recovery": "backoff"})
    assert verdict(page) == "wrong"
    assert "A sound recovery for a wrong diagnosis" in text(page)
    assert len(soup(page).select(".misconception")) == 1


def test_the_language_switch_keeps_the_answers_and_the_order(client):
    page = last_step(client)
    french = client.get(soup(page).select_one("[data-language]")["href"])
    assert text(french, "h1") == "La clôture de nuit"
    assert offered(french, "recovery") == offered(page, "recovery")
    assert verdict(submit(client, french, {"recovery": "raise-limit"})) == "right"
    assert Answer.objects.get().language == "fr"


def test_reading_and_unfinished_drills_store_nothing_about_the_visitor(client):
    for path in ("/en/", "/en/drills/", "/en/next-drill/"):
        client.get(path, follow=True)
    page = last_step(client)
    client.get(f"{URL}?{page.request['QUERY_STRING']}&recovery=raise-limit")
    assert (Learner.objects.count(), Answer.objects.count()) == (0, 0)


def test_a_second_submission_neither_adds_nor_changes_an_answer(client):
    tab, other_tab = last_step(client), last_step(client)
    submit(client, tab, {"recovery": "backoff"})
    assert verdict(submit(client, tab, {"recovery": "raise-limit"})) == "partly"
    assert verdict(submit(client, other_tab, {"recovery": "raise-limit"})) == "partly"
    assert Answer.objects.get().choices["recovery"] == ["backoff"]


def test_a_shared_address_shows_nothing_of_its_owners_answer(client):
    result = answer(client, "night-audit")
    page = Client().get(f"{URL}?{result.request['QUERY_STRING']}")
    assert not soup(page).select("[data-verdict]")


@pytest.mark.parametrize("value", ["ground", "", ["backoff", "raise-limit"], "\0"])
def test_a_choice_that_was_not_offered_is_refused(client, value):
    page = submit(client, last_step(client), {"recovery": value})
    assert page.status_code == 422
    assert "Choose one of these options." in text(page)
    assert not Answer.objects.exists()


def test_an_altered_token_is_refused(client):
    fields = hidden_fields(soup(last_step(client)).select_one("form.step"))
    assert client.post(URL, fields | KEY | {"attempt": "mine"}).status_code == 400


def test_select_two_keeps_the_ticks_when_their_number_is_wrong(client):
    first, second = key_of("two-statuses")["choice"]
    page = submit(client, client.get("/en/drills/two-statuses/"), {"choice": first})
    assert "Choose exactly 2" in text(page)
    assert [box["value"] for box in soup(page).select(".options [checked]")] == [first]
    assert verdict(submit(client, page, {"choice": [first, second]})) == "right"


def test_feedback_outlives_its_item(client, course):
    result = answer(client, "night-audit")
    course.remove("fr/scenarios/night-audit.md", "en/scenarios/night-audit.md")
    assert client.get(URL).status_code == 404
    assert "monthly cap" in text(client.get(f"{URL}?{result.request['QUERY_STRING']}"))


def test_an_untranslated_item_is_shown_in_its_language_with_a_notice(client, course):
    course.remove("fr/scenarios/night-audit.md")
    page = client.get("/fr/drills/night-audit/")
    assert soup(page).select_one("h1")["lang"] == "en"
    assert "langue d’origine" in text(page, ".notice")


def test_markup_in_content_stays_text(client, course):
    hostile = "<script>alert(1)</script> {{ request }} {% now 'Y' %}"
    for old in ("The night audit", "A hotel chain", "The code names", "The cap outlasts"):
        course.edit("en/scenarios/night-audit.md", old, hostile)
    page = answer(client, "night-audit")
    assert text(page).count(hostile) == 4
    assert not soup(page).select("main script")
    assert hostile in text(client.get("/en/drills/"))


def test_nothing_in_the_page_depends_on_the_key_before_the_answer(client, course, learner):
    """The page holds every step. Two keys that offer the same options give the same page."""
    path = "en/questions/two-statuses.md"

    def page():
        html = client.get("/en/drills/two-statuses/").content.decode()
        return re.sub(r'(csrfmiddlewaretoken|wording)(" value="|=)[^"]+', "", html)

    before = page()
    course.edit(path, "[x] Status 413", "[ ] Status 413")
    course.edit(path, "[ ] Status 500", "[x] Status 500")
    assert page() == before

    scenario = client.get("/en/drills/night-audit/")
    screens = soup(scenario).select_one("[data-screens]")["data-screens"]
    assert "raise-limit" in screens
    for secret in ("monthly cap", "refilled hours ago", "every-429-clears", "<mark"):
        assert secret not in scenario.content.decode() + screens
