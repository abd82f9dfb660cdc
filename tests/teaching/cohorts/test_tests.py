"""A test: chosen questions, sat once against the clock, with results when the instructor says."""

import csv
import io
from datetime import timedelta
from random import Random

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from studyapp.catalog import live
from studyapp.drills.models import Answer
from studyapp.exams.models import Sitting
from studyapp.progress.profiles import state_of
from studyapp.teaching.bank.regrades import regrading
from studyapp.teaching.cohorts import coursework
from studyapp.teaching.cohorts.models import Assignment
from studyapp.teaching.cohorts.signals import scores_changed
from tests.exports import exported
from tests.pages import answer, soup, text
from tests.routes.conftest import routes

MINUTE = timedelta(minutes=1)
QUESTION = """---
class: client-fault
visibility: private
---

# Riddle {n}

![A plan](../images/asked.png)

Which one, in riddle {n}?

- [x] Alpha
  > Because of the moon. ![The moon](../images/told.png)
- [ ] Beta
  > overload-means-give-up: Not so.
"""


@pytest.fixture
def set_test(assign, course):
    for name in ("asked", "told"):
        course.write(f"en/images/{name}.png", b"\x89PNG\r\n")
    for n in (1, 2):
        course.write(f"en/questions/riddle-{n}.md", QUESTION.format(n=n))

    def set_test(**fields):
        return assign("riddle-1", "riddle-2", **{"minutes": 20, "results": "on-release"} | fields)

    return set_test


@pytest.fixture
def announced():
    heard = []

    def listen(assignment, learners, **kwargs):
        heard.append((assignment, list(learners)))

    scores_changed.connect(listen)
    yield heard
    scores_changed.disconnect(listen)


def sit(client, test, choices=("Alpha", "Beta"), hand_in=True):
    """Gives `choices` to the riddles in their numerical order."""
    sitting = Sitting.objects.get(pk=client.post(test.get_absolute_url()).url.split("/")[-2])
    for question in sitting.questions.all():
        exercise = question.exercise()
        wanted = choices[int(exercise.id[-1]) - 1]
        ids = [option.id for option in exercise.steps[0].options if option.label == wanted]
        client.post(f"{sitting.get_absolute_url()}{question.number}/", {"choice": ids})
    if hand_in:
        client.post(f"{sitting.get_absolute_url()}review/")
    return sitting


def close(test):
    Assignment.objects.filter(pk=test.pk).update(due_at=timezone.now())


def test_an_instructor_sets_one_in_their_time_zone(teacher, cohort, set_test):
    address = reverse("cohorts:assign-test", args=[cohort.pk])
    assert text(teacher.get(address), "#picker summary") == "Private items (2)"
    form = {
        "title": "Final",
        "minutes": "30",
        "opens_date": "2099-07-01",
        "opens_time": "14:00",
        "due_date": "2099-07-01",
        "due_time": "13:00",
        "results": "at-closing",
        "items": ["riddle-1", "night-audit"],
    }
    assert "The test must close after it opens." in text(teacher.post(address, form))
    page = teacher.post(address, form | {"due_time": "15:00"}, follow=True)
    assert "Some of its questions are not private" in text(page)
    test = cohort.assignments.get()
    assert (test.minutes, test.results, test.items) == (30, "at-closing", form["items"])
    assert f"{test.opens_at:%H:%M} {test.due_at:%H:%M}" == "12:00 13:00"


def test_it_can_be_started_only_while_it_is_open(client, member, set_test):
    test = set_test(opens_at=timezone.now() + MINUTE)
    page = client.post(test.get_absolute_url(), follow=True)
    assert "has not opened yet" in text(page)
    assert "Riddle" not in page.text
    Assignment.objects.update(opens_at=None, due_at=timezone.now())
    assert "This test has closed" in text(client.post(test.get_absolute_url(), follow=True))
    assert "no assignment to do" in text(client.get("/en/study/"), "#assignments")
    assert not member.sittings.exists()


def test_everyone_has_the_same_paper_in_their_own_order_once(enrol, set_test):
    test, catalog, now, orders = set_test(), live.current(), timezone.now(), set()
    for seed in range(6):
        learner = enrol(f"learner-{seed}")
        sitting = coursework.start_test(catalog, test, learner, now, Random(seed))
        assert coursework.start_test(catalog, test, learner, now, Random()) == sitting
        orders.add(tuple(question.exercise().id for question in sitting.questions.all()))
    assert orders == {("riddle-1", "riddle-2"), ("riddle-2", "riddle-1")}


@pytest.mark.parametrize(
    ("closes_in", "extra_time", "allowed"), [(60, 0, 20), (60, 50, 30), (5, 0, 5), (5, 50, 15)]
)
def test_closing_cuts_the_clock_but_not_extra_time(
    member, set_test, closes_in, extra_time, allowed
):
    now = timezone.now()
    test = set_test(due_at=now + closes_in * MINUTE)
    coursework.grant_time(test, member, test.due_at, extra_time, now)
    sitting = coursework.start_test(live.current(), test, member, now, Random())
    assert sitting.deadline == now + allowed * MINUTE


def test_a_running_clock_follows_a_later_closing_and_extra_time(member, set_test):
    now = timezone.now()
    test = set_test(due_at=now + 5 * MINUTE)
    coursework.start_test(live.current(), test, member, now, Random())
    coursework.grant_time(test, member, now + 60 * MINUTE, 25, now)
    assert member.sittings.get().deadline == now + 25 * MINUTE


def everything_seen(client, sitting):
    addresses = [
        *(reverse(name) for name, parameters in routes() if not parameters),
        *(reverse(name, args=["mistakes"]) for name, names in routes() if names == ("source",)),
        *(reverse("progress:answer", args=[one.pk]) for one in Answer.with_withheld.all()),
        *(f"{sitting.get_absolute_url()}{page}" for page in ("", "1/", "2/", "review/")),
        sitting.work.assignment.get_absolute_url(),
    ]
    return b"".join(client.get(address, follow=True).getvalue() for address in addresses)


def test_nothing_gives_the_results_away_until_they_are_released(
    client, teacher, member, set_test, announced
):
    test, before = set_test(), exported(member)
    sitting = sit(client, test)
    client.post("/en/study/")
    seen = everything_seen(client, sitting)
    for secret in (b"Riddle", b"riddle-", b"Because of the moon", b'id="score"'):
        assert secret not in seen
    assert "Results to come" in text(client.get("/en/cohorts/"))
    assert "Results to come" in text(client.get("/en/exams/"))
    after = exported(member)
    assert {name for name in after if after[name] != before[name]} == {
        "sittings",
        "assignments",
        "rounds",
    }
    assert announced == []

    teacher.post(reverse("cohorts:release", args=[test.pk]))
    assert announced == [(test.pk, [member.pk])]
    assert text(client.get(sitting.get_absolute_url()), "#score") == "1/2"
    seen = everything_seen(client, sitting)
    for secret in (b"Riddle", b"riddle-", b"Because of the moon", b'id="score"'):
        assert secret in seen
    assert state_of(member).summary.answers == 2
    assert list(exported(member)["misconceptions"]) == ["overload-means-give-up"]


def test_results_at_once(client, member, set_test, announced):
    test = set_test(results="at-once")
    sit(client, test)
    assert text(client.get(test.get_absolute_url()), "#score") == "1/2"
    assert announced == [(test.pk, [member.pk])]


def test_results_at_closing_wait_for_whoever_has_more_time(client, member, enrol, set_test):
    test, now = set_test(results="at-closing"), timezone.now()
    sitting, slower = sit(client, test), Client()
    slower.force_login(alan := enrol("alan"))
    coursework.grant_time(test, alan, now + timedelta(days=2), None, now)
    close(test)
    assert text(client.get(sitting.get_absolute_url()), "h1") == "Your test is handed in"
    theirs = sit(slower, test, hand_in=False)
    assert text(client.get(sitting.get_absolute_url()), "h1") == "Your test is handed in"
    Sitting.objects.filter(pk=theirs.pk).update(deadline=timezone.now())
    client.get("/en/progress/")
    assert (member.answers.count(), alan.answers.count()) == (2, 2)


def test_an_instructor_reads_and_regrades_before_the_release(
    client, teacher, cohort, member, course, set_test, announced
):
    def row():
        file = teacher.get(reverse("cohorts:results", args=[cohort.pk])).content
        return list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))[1][-3:]

    def regrade(path):
        course.edit(path, "[x] Alpha", "[ ] Alpha")
        course.edit(path, "[ ] Beta\n  > overload-means-give-up:", "[x] Beta\n  >")
        page = teacher.get(reverse("bank:regrade"))
        assert "Riddle" in text(page)
        regrading.apply(regrading.plan(live.current().with_private).items, timezone.now())

    test = set_test()
    sit(client, test)
    assert row() == ["1", "2", "50.0"]
    regrade("en/questions/riddle-2.md")
    assert row() == ["2", "2", "100.0"]
    assert (exported(member)["corrections"], announced) == ([], [])
    for page in ("/en/study/", "/en/progress/"):
        assert "Riddle" not in client.get(page).text

    teacher.post(reverse("cohorts:release", args=[test.pk]))
    regrade("en/questions/riddle-1.md")
    assert text(client.get(test.get_absolute_url()), "#score") == "1/2"
    assert announced == [(test.pk, [member.pk])] * 2
    assert "Riddle 1" in text(client.get("/en/study/"), "#corrections")


def test_an_image_comes_with_its_question_or_its_feedback(client, teacher, member, set_test):
    def statuses():
        return [client.get(f"/en/images/{name}.png").status_code for name in ("asked", "told")]

    test = set_test()
    assert statuses() == [404, 404]
    sit(client, test)
    assert statuses() == [200, 404]
    teacher.post(reverse("cohorts:release", args=[test.pk]))
    assert statuses() == [200, 200]


def test_a_drill_on_one_of_its_items_is_no_part_of_it(client, member, assign):
    test = assign("two-statuses", minutes=5, results="at-once")
    answer(client, "two-statuses")
    status = soup(client.get(test.get_absolute_url())).select_one("[data-status]")
    assert status["data-status"] == "not-started"


def test_a_private_item_can_be_assigned_as_practice(client, member, assign, set_test):
    practice = assign("riddle-1")
    assert "Which one, in riddle 1?" in text(client.post(practice.get_absolute_url(), follow=True))
    assert client.get("/en/images/asked.png").status_code == 200
    assert client.get("/en/drills/riddle-1/").status_code == 404


def test_an_instructor_reads_the_answers_of_a_learner_who_agreed(
    client, teacher, cohort, member, set_test
):
    test = set_test()
    sit(client, test)
    address = reverse("cohorts:answers", args=[test.pk, member.pk])
    assert "Beta" not in teacher.get(address).text
    client.post(soup(client.get("/en/cohorts/")).select_one("[data-consent]")["action"])
    page = soup(teacher.get(address))
    assert [cell.text for cell in page.select("[data-chosen]")] == ["Alpha", "Beta"]
    assert [cell.text for cell in page.select("[data-key-option]")] == ["Alpha"]
    assert not soup(client.get("/en/cohorts/")).select("[data-consent]")


def test_its_report_bears_its_title_and_leaves_the_certification_out(client, member, set_test):
    address = sit(client, set_test(title="Final", results="at-once")).get_absolute_url()
    page = client.get(address)
    assert text(page, "h1") == "Final"
    for words in ("certification", "objective", "real exam"):
        assert words not in text(page, "main")
    assert "Final · Question 1 of 2" in text(client.get(f"{address}1/"), "main")
