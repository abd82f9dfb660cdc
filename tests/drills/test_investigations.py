import pytest
from django.test import Client

from studyapp.accounts.data import export, merge
from studyapp.accounts.models import Learner
from studyapp.drills.models import Answer, Look
from studyapp.grading.compose import fits_an_exam
from tests.course import FIXTURES
from tests.pages import key_of, play, soup, submit, text, verdict

pytestmark = pytest.mark.usefixtures("db", "investigation")

URL = "/en/drills/short-letters/"
PATH = "en/investigations/short-letters.md"


@pytest.fixture
def investigation(course):
    course.write(PATH, (FIXTURES.parent / "items/short-letters.md").read_bytes())


def look(client, *places, page=None):
    page = page or client.get(URL)
    for place in places:
        page = submit(client, page, {"probe": place}, "main form:has([name=probe])")
    return page


def solve(client, *places):
    return play(client, look(client, *places), key_of("short-letters"))


def probes(page):
    return [button["value"] for button in soup(page).select("button[name=probe]")]


def test_evidence_reaches_the_page_only_once_it_is_asked_for(client):
    page = client.get(URL)
    assert probes(page) == ["statuses", "usage", "request", "printer", "prompt"]
    for hidden in ("returned 200", "max_tokens", "One raw reply", "rules out"):
        assert hidden not in page.text
    page = look(client, "statuses", page=page)
    assert "Every call returned 200." in text(page)
    assert "rules out" not in page.text
    assert probes(page) == ["raw-reply", "usage", "request", "printer", "prompt"]


@pytest.mark.parametrize("place", ["raw-reply", "nowhere", "", "\0"])
def test_a_place_that_is_not_open_shows_and_costs_nothing(client, place):
    assert not soup(look(client, place)).select(".look")
    assert not Look.objects.exists()


def test_an_address_alone_looks_nowhere(client):
    assert "returned 200" not in client.get(f"{URL}?probe=statuses").text


def test_back_refunds_nothing_and_a_second_click_costs_nothing(client):
    first = client.get(URL)
    look(client, "prompt", "prompt", page=first)
    look(client, "request", page=first)
    assert text(client.get("/en/drills/short-letters/"), "[data-minutes]") == "Time spent: 18 min"


def test_the_steps_end_with_the_proof(client):
    assert list(key_of("short-letters")) == ["layer", "class", "recovery", "proof"]


@pytest.mark.parametrize(
    ("places", "is_guess", "misconceptions"),
    [
        (["statuses", "raw-reply", "request"], False, []),
        (["usage", "request"], False, []),
        ([], True, []),
        (["usage"], True, []),
        (["printer"], True, ["debug-the-last-step"]),
        (["printer", "usage", "request"], False, []),
        (["prompt", "usage", "request"], False, ["prompt-fixes-everything"]),
        (["usage", "request", "prompt"], False, []),
    ],
)
def test_the_route_decides_what_a_right_diagnosis_is_worth(
    client, places, is_guess, misconceptions
):
    page = solve(client, *places)
    answer = Answer.objects.get()
    assert (verdict(page), answer.looks, answer.is_guess) == ("right", places, is_guess)
    assert ("Right, but a guess" in text(page)) == is_guess
    assert [m.id for m in answer.result.misconceptions] == misconceptions


def test_the_debrief_sets_the_route_beside_a_short_one(client):
    page = solve(client, "printer", "request")
    assert text(page, "[data-route=yours]") == "Your route 8 min The printer’s logThe request"
    short = (
        "The quickest route to the deciding evidence 9 min "
        "The status countsOne raw replyThe request"
    )
    assert text(page, "[data-route=short]") == short
    assert "It printed what it was given." in text(page, ".debrief")
    assert "stop_reason" in text(page, ".debrief [data-place=raw-reply] mark")


def test_another_attempt_starts_with_nothing_seen(client):
    solve(client, "usage")
    assert not soup(client.get(URL)).select(".look")


def test_looks_are_one_learners_and_follow_a_guest_into_the_account(client):
    page = look(client, "usage")
    assert "300 output" not in Client().get(f"{URL}?{page.request['QUERY_STRING']}").text
    account = Learner.objects.create_user("ada")
    merge(Look.objects.get().learner, account)
    assert list(export(account)["open_investigations"]) == [
        {"item": "short-letters", "place": "usage"}
    ]


def test_an_exam_never_draws_one(course):
    assert not fits_an_exam(course.load().catalog.items["short-letters"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("after: statuses", "after: prompt", "“raw-reply” can’t be reached"),
        ("after: statuses", "after: raw-reply", "“raw-reply” can’t be reached"),
        ("usage, request]", "usage, reqest]", "reqest"),
        ("deciding: [raw-reply or usage, request]\n", "", "add a “deciding:” line"),
        ("[raw-reply or usage, request]", "[request]", "no cue is in a place listed"),
        ("minutes: 9", "minutes: soon", "its “minutes” from 0 to 999"),
        ("  - {id: printer, minutes: 5, misconception: debug-the-last-step}\n", "", "lists 5"),
        ("### Debrief\n\nThe ceiling is ours.", "", "add “### Debrief”"),
        ("## Place 4: The request", "## Place 4", "name this place after a colon"),
    ],
)
def test_the_checker_names_what_is_wrong(course, old, new, message):
    course.edit(PATH, old, new)
    [error] = [problem for problem in course.load().problems if problem.is_error]
    assert message in str(error.message)


def test_the_causes_of_a_case_must_open_alike(course):
    def complaints():
        return [p.path for p in course.load().problems if "gives the cause away" in str(p.message)]

    other = "en/investigations/short-letters-2.md"
    course.write(other, course.read(PATH).replace("half a letter", "a whole letter"))
    assert complaints() == []
    course.edit(other, "minutes: 9", "minutes: 8")
    assert len(complaints()) == 1


def test_a_case_is_listed_once_and_opens_a_cause_not_yet_played(client, course):
    course.write("en/investigations/short-letters-2.md", course.read(PATH))
    assert "can hide another cause" in text(client.get(URL))
    offer = soup(solve(client, "usage", "request")).select_one("[data-another-cause]")
    [entry] = soup(client.get("/en/drills/?kind=investigation")).select(".drill-list li")
    assert "Causes played: 1 of 2" in entry.get_text()
    assert "(2)" not in entry.get_text()
    for link in (offer, entry.select_one("a")):
        assert client.get(link["href"]).url.startswith("/en/drills/short-letters-2/")


def test_a_case_of_one_cause_promises_no_other(client):
    assert "another cause" not in client.get(URL).text + solve(client, "usage").text
