from datetime import timedelta
from random import Random

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from studyapp.accounts.data import merge
from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.drills.models import Answer
from studyapp.progress.agenda import Agenda
from studyapp.progress.models import Round
from studyapp.progress.profiles import state_of
from studyapp.progress.rounds import start_round
from tests.answers import add_copies, answer_at, day
from tests.pages import answer, key_of, offered, play, soup, submit, text
from tests.reloads import no_reload_in_a_transaction

pytestmark = pytest.mark.usefixtures("db", "course")


def start(client, **choices):
    return client.post("/en/study/", choices, follow=True)


def entries(learner, now):
    return dict(start_round(live.current(), learner, now, Random(0)).entries)


def test_a_due_skill_comes_back_through_another_item(learner, course):
    add_copies(course, "second")
    entries(learner, day(0))  # The first round is a short one.
    answer_at(learner, "night-audit", day(0))
    chosen = entries(learner, day(3))
    assert len(chosen) == 10
    assert chosen["second"] == "due"
    assert "night-audit" not in chosen


@pytest.mark.parametrize(
    ("recovery", "due"), [("backoff", ["classes/spend-limit"]), ("raise-limit", [])]
)
def test_a_skill_with_one_item_returns_only_after_a_mistake(learner, recovery, due):
    answer_at(learner, "night-audit", day(0), recovery=recovery)
    assert Agenda(live.current(), state_of(learner), learner, day(9)).due == due


def test_an_exam_date_pulls_a_later_review_forward(learner, course):
    add_copies(course, "second")
    for number in (0, 10):
        answer_at(learner, "night-audit", day(number), "certain")

    def due():
        return Agenda(live.current(), state_of(learner), learner, day(11)).due_days[
            "classes/spend-limit"
        ]

    assert due() > day(30).date()
    learner.exam_date = day(30).date()
    assert day(23).date() <= due() < learner.exam_date


@pytest.mark.parametrize(
    ("confidence", "expected"), [("certain", [["second", "again"]]), ("fairly-sure", [])]
)
def test_a_confident_error_adds_another_item_to_the_round(client, course, confidence, expected):
    page = start(client, level="2")
    add_copies(course, "second")
    play(client, page, key_of("night-audit") | {"recovery": "backoff"}, confidence=confidence)
    for _ in range(2):
        client.get(Round.objects.get().get_absolute_url())
    assert Round.objects.get().entries[1:] == expected


def test_an_assignment_holds_what_was_assigned_and_leads_back_to_it(client, learner, course):
    add_copies(course, "second")
    round = learner.rounds.create(
        kind="assignment", subject="7", entries=[("night-audit", "practice")], started_at=day(0)
    )
    page = client.get(round.get_absolute_url(), follow=True)
    play(client, page, key_of("night-audit") | {"recovery": "backoff"}, confidence="certain")
    summary = client.get(round.get_absolute_url())
    assert soup(summary).select_one("main .primary")["href"] == reverse(
        "cohorts:assignment", args=[7]
    )
    assert Answer.objects.get().source == "assignment"


def test_a_round_ends_with_a_summary(client):
    play(client, start(client, level="2"), key_of("night-audit") | {"recovery": "backoff"})
    summary = client.get(Round.objects.get().get_absolute_url())
    assert "Right answers: 0 of 1" in text(summary)
    assert "Retry storm" in text(summary, ".misconception")


def test_an_item_removed_during_a_round_is_skipped(client, course):
    page = start(client, level="2")
    course.remove("fr/scenarios/night-audit.md", "en/scenarios/night-audit.md")
    assert "Round complete" in text(client.get(page.request["PATH_INFO"], follow=True))


def test_my_mistakes_and_my_bookmarks(client):
    assert "Nothing matches" in text(start(client, source="mistakes"))
    answer(client, "night-audit", recovery="backoff")
    feedback = answer(client, "two-statuses")
    assert "Remove bookmark" in text(submit(client, feedback, {"keep": "yes"}, "form[hx-post]"))
    assert text(start(client, source="mistakes"), "h1") == "The night audit"
    assert text(start(client, source="bookmarks"), "h1") == "Two statuses"
    assert [len(round.entries) for round in Round.objects.all()] == [1, 1]


def test_own_words_come_before_the_options_and_stand_beside_the_answer(client):
    page = play(
        client,
        start(client, level="2", recall_first="on"),
        {"layer": "integration", "class": "spend-limit"},
    )
    assert offered(page, "recovery") == []
    page = play(client, page, {"own-recovery": "<b>pay</b> more", "recovery": "raise-limit"})
    assert "In your own words: <b>pay</b> more" in text(page)
    assert Answer.objects.get().verdict == "right"


def test_french_drills_hold_the_english_wording(client):
    assert "A hotel chain" in text(client.get("/fr/drills/night-audit/"), "details[data-key=e]")
    assert not soup(client.get("/en/drills/night-audit/")).select("details[data-key]")


def test_the_plan_sets_a_daily_target_and_refuses_nonsense(client):
    plan = {"exam_date": "2099-01-01", "round_size": "5", "time_zone": "Europe/Paris"}
    assert "answers today. So far: 0." in text(client.post("/en/study/plan/", plan, follow=True))
    start(client)
    assert len(Round.objects.get().entries) == 5
    for wrong in ({"exam_date": "0001-01-01"}, {"round_size": "0"}, {"time_zone": "Mars/Olympus"}):
        assert soup(client.post("/en/study/plan/", plan | wrong)).select(".errorlist")


@pytest.mark.parametrize("days", [-3, 0])
def test_an_exam_date_that_is_not_ahead_is_refused(client, days):
    plan = {
        "exam_date": timezone.now().date() + timedelta(days),
        "round_size": 5,
        "time_zone": "UTC",
    }
    assert "a day after today" in text(client.post("/en/study/plan/", plan), ".errorlist")


def test_an_exam_tomorrow_gets_a_plan_that_fits_and_says_so(client):
    plan = {"exam_date": timezone.now().date() + timedelta(1), "round_size": 5, "time_zone": "UTC"}
    today = text(client.post("/en/study/plan/", plan, follow=True), "#today")
    assert "Aim for 70 answers today" in today
    assert "too little time for the whole course" in today


def test_a_round_can_be_given_its_items(client, course):
    add_copies(course, "second")
    start(client, item=["second", "two-statuses", "second", "retired"], source="mistakes")
    assert sorted(id for id, _reason in Round.objects.get().entries) == ["second", "two-statuses"]


def test_after_signing_in_both_open_rounds_are_offered(client, learner):
    start(client, level="2")
    guest = Client()
    start(guest, level="1")
    merge(Learner.objects.exclude(pk=learner.pk).get(), learner)
    links = {link["href"] for link in soup(client.get("/en/study/")).select("main a")}
    assert len({round.get_absolute_url() for round in learner.rounds.all()} & links) == 2


def test_answering_never_reloads_the_catalog_under_the_write_lock(client):
    page = start(client, level="2")
    with no_reload_in_a_transaction():
        play(client, page, key_of("night-audit") | {"recovery": "backoff"}, confidence="certain")
        client.get(Round.objects.get().get_absolute_url())
