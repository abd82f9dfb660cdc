"""A regrade that is repeated, undone, cut short or long."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studyapp.progress import profiles
from studyapp.progress.models import Profile
from studyapp.teaching.bank.models import Correction
from studyapp.teaching.bank.regrades import regrading
from tests.answers import answer_at, day

from .edits import SCENARIO, TRANSIENT, plan, regrade, rekey_scenario, someone, stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("course")]


def test_applying_a_plan_twice_changes_nothing_more(course):
    answer_at(someone("ada"), "night-audit", day(0))
    rekey_scenario(course)
    items = plan().items
    assert [regrading.apply(items, day(1)), regrading.apply(items, day(1)), regrade()] == [1, 0, 0]
    assert Correction.objects.count() == 1


def test_restoring_the_old_key_restores_the_marks(course):
    original, ada = course.read(SCENARIO), someone("ada")
    answer = answer_at(ada, "night-audit", day(0))
    before = profiles.state_of(ada)
    rekey_scenario(course)
    regrade()
    course.write(SCENARIO, original)
    regrade()
    assert (stored(answer).verdict, profiles.state_of(ada)) == ("right", before)


def test_a_regrade_cut_short_leaves_no_profile_out_of_date(course, monkeypatch):
    ada = someone("ada")
    answer_at(ada, "night-audit", day(0), **TRANSIENT)
    rekey_scenario(course)
    monkeypatch.setattr(profiles, "catch_up", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        regrade()
    assert profiles.state_of(ada).schedule.items["night-audit"].verdict == "right"


def test_more_answers_to_one_snapshot_cost_no_more_queries(course):
    def queries(answers):
        original, learner = course.read(SCENARIO), someone(f"learner-{answers}")
        for number in range(answers):
            answer_at(learner, "night-audit", day(number))
        rekey_scenario(course)
        with CaptureQueriesContext(connection) as captured:
            assert regrade() == answers
        learner.delete()
        course.write(SCENARIO, original)
        return len(captured)

    queries(1)  # Writes and reads the snapshots for the first time.
    assert queries(2) == queries(40)


def test_a_long_regrade_goes_in_batches_and_every_profile_follows(course, monkeypatch):
    monkeypatch.setattr(regrading, "ANSWERS_A_TRANSACTION", 2)
    learners = [someone(f"learner-{number}") for number in range(5)]
    for learner in learners:
        answer_at(learner, "night-audit", day(0))
    rekey_scenario(course)
    with CaptureQueriesContext(connection) as captured:
        assert regrading.apply(plan().items, day(9), seconds=0) == 5
    assert sum(query["sql"].startswith('UPDATE "drills_answer"') for query in captured) == 3
    assert Profile.objects.filter(is_stale=True).count() == 5
    seen = [profiles.state_of(learner).schedule.items["night-audit"] for learner in learners]
    assert [one.verdict for one in seen] == ["wrong"] * 5
    summaries = profiles.summaries_of(learner.pk for learner in learners)
    assert [summary.first_attempts.right for summary in summaries.values()] == [0] * 5
