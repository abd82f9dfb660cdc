from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from studyapp.accounts.models import Learner
from studyapp.path.templatetags.path import duration
from tests.answers import answer_at, day
from tests.pages import answer, soup, text

from .walking import address, follow, main_link, states, walk


def test_a_first_visit_names_the_exam_and_its_share_and_stores_nothing(client, path):
    page = client.get("/en/")
    assert "(CCDV-F): debugging and error handling. That is 2.6% of the exam" in text(page)
    assert "3 lessons, about 43 min in all" in text(page)
    assert main_link(client) == "/en/guide/keys/"
    assert states(client) == {"keys": "todo", "bills": "todo", "caps": "todo"}
    assert not Learner.objects.exists()


def test_a_lesson_is_done_once_its_checks_are_answered_rightly_or_not(client, path):
    path.write("en/questions/check-more.md", path.read("en/questions/check-keys.md"))
    path.edit("en/guide/keys.md", "[Check]", "[More](../questions/check-more.md)\n\n[Check]")
    answer(client, "check-keys")
    assert (states(client)["keys"], main_link(client)) == ("started", "/en/guide/keys/")
    page = client.get("/en/drills/check-more/")
    [second] = [label for label in soup(page).select("label") if "second" in label.text]
    wrong = second.select_one("input")["value"]
    answer(client, "check-more", choice=wrong)
    assert (states(client)["keys"], main_link(client)) == ("done", "/en/guide/bills/")
    assert (
        text(client.get("/en/guide/"), ".course-count") == "1 of 3 lessons done About 33 min left"
    )


def test_one_guests_progress_is_never_shown_to_another_visitor(client, path):
    assert states(client)["keys"] == "todo"
    answer(client, "check-keys")
    assert states(client)["keys"] == "done"
    assert (states(Client())["keys"], main_link(Client())) == ("todo", "/en/guide/keys/")


def test_continue_goes_on_from_the_lesson_last_worked_on(client, path):
    answer(client, "check-bills")
    assert main_link(client) == "/en/units/errors/test/"


def test_continue_puts_an_exam_first_then_what_is_due(client, learner, path):
    answer_at(learner, "check-keys", timezone.now() - timedelta(days=5))
    assert main_link(client) == "/en/study/"
    assert "1 review is due" in text(client.get("/en/"), ".next-action")
    client.post("/en/exams/", {"size": 10})
    assert main_link(client) == learner.sittings.get().get_absolute_url()


def test_due_reviews_lead_back_to_the_path(client, learner, path):
    answer_at(learner, "check-keys", timezone.now() - timedelta(days=5))
    page, _visited = walk(client, client.get("/en/"), "data-check")
    assert address(page) == "/en/guide/bills/"


def test_continue_returns_to_a_round_until_the_learner_moves_on(client, learner, path):
    client.post("/en/placement/")
    assert main_link(client) == learner.rounds.get().get_absolute_url()
    answer(client, "check-keys")
    assert main_link(client) == "/en/guide/bills/"


def test_skipped_checks_are_offered_and_can_be_skipped_again(client, path):
    page = client.get("/en/continue/?after=keys", follow=True)
    assert "Answer one question to finish this lesson." in text(page)
    assert soup(page).select_one("main [rel=next]")["href"] == "/en/guide/bills/"
    for _ in range(3):  # Start, answer, continue.
        page = follow(client, page)
    assert (address(page), states(client)["keys"]) == ("/en/guide/bills/", "done")


def test_an_unknown_lesson_continues_from_where_the_learner_is(client, path):
    assert client.get("/en/continue/?after=gone").url == "/en/guide/keys/"


def test_earlier_answers_place_a_learner_on_the_path(client, learner, path):
    now = timezone.now()
    for item in ("keys-1", "keys-2", "bills-1"):
        answer_at(learner, item, now)
    answer_at(learner, "bills-2", now, "guessing")
    assert states(client) == {"keys": "done", "bills": "todo", "caps": "todo"}
    answer_at(learner, "bills-3", now)
    assert main_link(client) == "/en/guide/caps/"


def test_the_shipped_course_is_walked_to_its_end_by_the_main_action(db, client, shipped):
    _end, visited = walk(client, client.get("/fr/"), "data-finished")
    lessons = [f"/fr/guide/{id}/" for id in shipped.lessons]
    assert [path for path in visited if path in lessons] == lessons
    assert set(states(client).values()) == {"done"}
    assert main_link(client) == "/en/finish/"


def test_a_course_without_units_or_checks_still_has_a_path(db, client, course):
    for order in range(1, 6):
        classes = "classes: [spend-limit]\n" if order == 2 else ""
        course.write(f"en/guide/l{order}.md", f"---\norder: {order}\n{classes}---\n# L\n\nText.\n")
    headings = soup(client.get("/en/guide/")).select("main h2")
    assert [h.get_text() for h in headings] == ["Part 1", "Part 2"]
    walk(client, client.get("/en/"), "data-finished")
    assert list(states(client).values()) == ["done"] * 5


def test_a_course_without_lessons_leads_to_a_round(db, client, course):
    assert main_link(client) == "/en/study/"
    assert "no lessons yet" in text(client.get("/en/guide/"))


def test_the_end_claims_nothing_before_it_is_reached(client, path):
    page = client.get("/en/finish/")
    assert not soup(page).select("[data-finished]")
    assert "What you will be able to do" in text(page)


def test_the_end_says_what_was_learnt_and_what_to_keep_reviewing(client, path):
    page, _visited = walk(client, client.get("/en/"), "data-finished", miss=["caps"])
    assert "What you can now do ✓ Tell a bill from a bug. ✓ Notice a cut reply." in text(page)
    assert soup(page).select("#keep-reviewing a[href='/en/guide/caps/']")


def test_the_calendar_has_a_day_for_each_review_and_keeps_its_ids(client, learner, path):
    assert "No review is planned" in text(client.get("/en/reviews.ics", follow=True))
    now = timezone.now()
    answer_at(learner, "keys-1", day(-400))
    for item in ("bills-1", "caps-1"):
        answer_at(learner, item, now)
    response = client.get("/fr/reviews.ics")
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    events = Calendar.from_ical(response.content).events
    assert [(event.start, event["summary"]) for event in events] == [
        (now.date(), "studyapp\xa0: 1 révision"),
        (now.date() + timedelta(days=2), "studyapp\xa0: 2 révisions"),
    ]
    again = Calendar.from_ical(client.get("/en/reviews.ics").content).events
    assert [event["uid"] for event in again] == [event["uid"] for event in events]


@pytest.mark.parametrize(("minutes", "words"), [(59, "59 min"), (118, "2 h"), (203, "3 h 25 min")])
def test_durations_have_their_units(minutes, words):
    assert duration(minutes) == words
