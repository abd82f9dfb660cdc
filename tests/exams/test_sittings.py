from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.db.models import F
from django.test import Client

from studyapp.catalog import live
from studyapp.drills.models import Answer
from studyapp.exams import sittings
from studyapp.exams.models import Sitting
from studyapp.progress.profiles import replay, state_of
from tests.answers import answer_at, day
from tests.pages import answer, hidden_fields, offered, soup, submit, text, verdict

CREDENTIALS = {"username": "ada", "password": "a long passphrase"}


def start(learner, size=10, extra_time=0, seed=0):
    return sittings.start(live.current(), learner, size, extra_time, day(0), Random(seed))


@pytest.fixture
def exam(client, learner, course):
    """The address of a running exam, and that of its question on night-audit."""
    client.post("/en/exams/", {"size": 10})
    sitting = Sitting.objects.get()
    [number] = [q.number for q in sitting.questions.all() if q.exercise().id == "night-audit"]
    return sitting.get_absolute_url(), f"{sitting.get_absolute_url()}{number}/"


@pytest.mark.parametrize(
    ("size", "extra", "seconds"), [(10, 0, 1360), (20, 25, 3400), (53, 100, 14416)]
)
def test_a_paper_is_spread_over_the_objectives_at_the_real_pace(learner, size, extra, seconds):
    sitting = start(learner, size, extra)
    exercises = [question.exercise() for question in sitting.questions.all()]
    counts = Counter(exercise.objective for exercise in exercises)
    assert (sitting.deadline - day(0)).total_seconds() == seconds
    assert len({exercise.id for exercise in exercises}) == size
    assert len(counts) == 4
    assert max(counts.values()) - min(counts.values()) <= 1
    for exercise in exercises:
        [step] = exercise.steps
        assert sum(option.earns_credit for option in step.options) == step.count


def test_unseen_items_come_first(learner):
    first = {question.exercise().id for question in start(learner, 20).questions.all()}
    Sitting.objects.all().delete()
    for number, item in enumerate(sorted(first)):
        answer_at(learner, item, day(-9, number))
    assert first.isdisjoint(
        question.exercise().id for question in start(learner, 20).questions.all()
    )


def test_time_goes_to_the_question_on_screen(learner):
    sitting = start(learner)
    for number, seconds in ((2, 30), (1, 40), (0, 45)):
        sitting.refresh_from_db()
        sittings.turn_to(sitting, number, day(0) + timedelta(seconds=seconds))
    sittings.finish(sitting, day(0) + timedelta(seconds=90))
    assert [question.seconds for question in sitting.questions.all()][:3] == [35, 10, 0]


def test_choices_flags_and_strikes_survive_a_reload_and_a_change_of_language(client, exam):
    _, question = exam
    order = offered(client.get(question), "choice")
    changes = {"choice": "backoff", "struck": ["shrink-payload", "never-offered"], "flagged": "on"}
    assert client.post(question, changes, headers={"HX-Request": "true"}).text == "Saved."
    page = client.get(question.replace("/en/", "/fr/"))
    ticked = {(box["name"], box.get("value")) for box in soup(page).select("input[checked]")}
    assert ticked == {("choice", "backoff"), ("struck", "shrink-payload"), ("flagged", None)}
    assert offered(page, "choice") == order


def test_nothing_of_the_key_is_sent_before_the_end(client, exam):
    report, question = exam
    client.post(question, {"choice": "backoff"})
    for path in (report, question, f"{report}review/", "/en/exams/", "/en/accounts/export/"):
        page = client.get(path, follow=True).getvalue().decode()
        assert not any(
            secret in page
            for secret in ("outlasts", "monthly cap", "data-verdict", "retry-everything")
        )


def test_the_report_scores_explains_and_feeds_the_review_once(client, learner, exam):
    report, question = exam
    client.post(question, {"choice": "backoff"})
    for _ in range(2):
        page = client.post(f"{report}review/", follow=True)
    assert text(page, "#score") == "0/2"
    assert "Select the recovery0%0/1" in text(page)
    assert "Retry storm" in text(page, ".misconception")
    assert "The cap outlasts any delay." in text(client.get(question))
    assert Answer.objects.count() == 1
    assert state_of(learner).summary.live_beliefs == ["retry-everything"]
    assert state_of(learner) == replay(learner)


def test_select_n_is_all_or_nothing(learner, course):
    sitting = start(learner)
    [question] = [q for q in sitting.questions.all() if q.exercise().id == "two-statuses"]
    everything = [option.id for option in question.exercise().steps[0].options]
    sittings.save_choices(question, "en", everything, [], False, day(0))
    sittings.finish(sitting, day(0))
    assert Answer.objects.get().verdict == "wrong"


def test_an_answer_after_the_deadline_is_refused_and_the_earlier_one_kept(client, exam):
    _, question = exam
    client.post(question, {"choice": "raise-limit"})
    Sitting.objects.update(deadline=F("started_at"))
    page = client.post(question, {"choice": "backoff"}, follow=True)
    assert "that last change was not saved" in text(page)
    assert text(page, "#score") == "1/2"


def test_leaving_an_old_copy_of_a_question_keeps_the_later_choice(client, exam):
    _, question = exam
    old_tab = client.get(question)
    submit(client, client.get(question), {"choice": "backoff", "go": "0"})
    submit(client, old_tab, {"go": "0"})
    assert [box["value"] for box in soup(client.get(question)).select("[checked]")] == ["backoff"]


def test_an_abandoned_exam_feeds_the_review_without_being_reopened(client, exam):
    client.post(exam[1], {"choice": "backoff"})
    Sitting.objects.update(deadline=F("started_at"))
    assert soup(client.get("/en/progress/misconceptions/")).select("#retry-everything")


def test_a_sitting_keeps_its_wording_and_key(client, course, exam):
    report, question = exam
    course.edit("en/scenarios/night-audit.md", "recovery: raise-limit", "recovery: fix-billing")
    course.edit("en/scenarios/night-audit.md", "A hotel chain", "A ferry line")
    assert "A hotel chain" in text(client.get(question))
    client.post(question, {"choice": "raise-limit"})
    client.post(f"{report}review/")
    assert verdict(client.get(question)) == "right"


def test_starting_again_returns_to_the_running_exam(client, exam):
    assert client.post("/en/exams/", {"size": 53}).url == exam[0]


def test_every_page_shows_a_running_exam_to_its_guest_alone(client, db, course):
    cached = "/en/reference/statuses/"
    Client().get(cached)
    report = client.post("/en/exams/", {"size": 10}).url
    client.get(report)
    for path in (cached, "/fr/drills/", "/en/no-such-page/"):
        assert soup(client.get(path)).select_one("#running-exam a")["href"][3:] == report[3:]
    assert not soup(Client().get(cached)).select("#running-exam")
    client.post(f"{report}review/", follow=True)
    assert not soup(client.get(cached)).select("#running-exam")


def test_someone_signed_out_signs_in_and_carries_on(client, exam):
    _, question = exam
    client.get(question)
    client.post("/en/accounts/logout/")
    page = client.get(question, follow=True)
    assert not soup(page).select("#running-exam")
    back = submit(client, page, CREDENTIALS, "main form")
    assert back.request["PATH_INFO"] == question


def test_signing_in_elsewhere_offers_both_the_guests_exam_and_the_accounts(client, exam):
    guest = Client()
    own = guest.post("/en/exams/", {"size": 10}).url
    guest.post("/en/accounts/login/", CREDENTIALS)
    assert soup(guest.get("/en/drills/")).select("#running-exam")
    links = soup(guest.get("/en/exams/")).select("main .notice a")
    assert {link["href"] for link in links} == {own, exam[0]}


@pytest.mark.parametrize(
    ("sent", "zone", "time"),
    [
        ("Pacific/Auckland", "Pacific/Auckland", "2 Jan 2027, 01:00"),
        ("", "UTC", "1 Jan 2027, 12:00"),
    ],
)
def test_past_exams_have_local_times_and_name_the_zone(client, db, course, sent, zone, time):
    client.post(client.post("/en/exams/", {"size": 10, "time_zone": sent}).url + "review/")
    Sitting.objects.update(started_at="2027-01-01T12:00Z")
    page = client.get("/en/exams/")
    assert (text(page, "main .listing a"), text(page, "#time-zone a")) == (time, zone)


def test_the_longest_exam_is_said_to_be_no_full_mock(client, db):
    assert "no full mock" in text(client.get("/en/exams/"), "main form")


def test_the_report_offers_its_wrong_and_blank_questions_for_study(client, exam):
    report, question = exam
    client.post(question, {"choice": "backoff"})
    page = client.post(f"{report}review/", follow=True)
    offered_items = hidden_fields(soup(page).select_one("main form"))["item"]
    assert sorted(offered_items) == ["night-audit", "two-statuses"]


def test_the_report_offers_no_right_answer_for_study(client, exam):
    report, question = exam
    client.post(question, {"choice": "raise-limit"})
    page = client.post(f"{report}review/", follow=True)
    assert hidden_fields(soup(page).select_one("main form"))["item"] == ["two-statuses"]


def test_a_blank_question_is_seen_once_its_feedback_is_read(client, learner, exam):
    report, question = exam
    client.post(f"{report}review/", follow=True)
    assert not state_of(learner).schedule.items
    client.get(question)
    assert list(state_of(learner).schedule.items) == ["night-audit"]
    for seed in range(4):
        sitting = start(learner, size=1, seed=seed)
        assert sitting.questions.get().exercise().id == "two-statuses"
        sitting.delete()
    answer(client, "night-audit")
    assert state_of(learner).summary.first_attempts.total == 0
    assert state_of(learner) == replay(learner)


def test_one_tick_of_two_is_incomplete_and_the_report_shows_it(client, exam):
    report, _ = exam
    questions = Sitting.objects.get().questions.all()
    [question] = [q for q in questions if q.exercise().id == "two-statuses"]
    key, address = question.exercise().steps[0].keys[0], f"{report}{question.number}/"
    client.post(address, {"choice": key.id})
    review = client.get(f"{report}review/")
    assert text(review, f"a[href='{address}'] .visually-hidden > :not([hidden])") == "Incomplete"
    page = client.post(f"{report}review/", follow=True)
    assert text(page, "li:has(.chosen) .status") == "Incomplete"
    assert key.label in str(soup(page).select_one(".chosen"))
    assert key.label in str(soup(client.get(address)).select_one(".slip"))
