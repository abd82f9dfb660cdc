"""What a corrected key does to stored answers, their feedback and their profiles."""

import re
from random import Random

import pytest

from studyapp.catalog import live
from studyapp.catalog.files.translations import stamped
from studyapp.drills.feedback import feedback_on
from studyapp.drills.models import Answer, Snapshot
from studyapp.drills.serving import exercise_for, store_snapshots
from studyapp.exams import reports, sittings
from studyapp.grading.compose import fits_an_exam
from studyapp.progress import profiles
from studyapp.progress.models import Profile
from studyapp.teaching.bank.versions.comparison import compare
from tests.answers import answer_at, day

from .edits import (
    QUESTION,
    SCENARIO,
    TRANSIENT,
    pick_statuses,
    plan,
    regrade,
    rekey_scenario,
    someone,
    stored,
    tick,
)

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("course")]


def test_a_new_key_changes_verdicts_and_never_choices(course):
    gains = answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    loses = answer_at(someone("bob"), "night-audit", day(0))
    payloads = dict(Snapshot.objects.values_list())
    rekey_scenario(course)

    assert regrade() == 2

    for before, old, new in ((gains, "wrong", "right"), (loses, "right", "wrong")):
        after = stored(before)
        assert (after.verdict, after.result.verdict) == (new, new)
        assert (after.choices, after.shown) == (before.choices, before.shown)
        correction = after.corrections.get()
        assert (correction.old_verdict, correction.old_snapshot_id) == (old, before.snapshot_id)
    assert payloads.items() < dict(Snapshot.objects.values_list()).items()


def test_the_options_shown_are_kept_whatever_is_offered_today(course):
    answer = answer_at(someone("ada"), "night-audit", day(0), recovery="shrink-payload")
    rekey_scenario(course)
    today = answer_at(someone("bob"), "night-audit", day(1))
    assert "shrink-payload" not in today.shown["recovery"]

    regrade()

    for language, reason in (("en", "No cap was reached."), ("fr", "Aucun plafond.")):
        steps = {step.name: step for step in stored(answer).exercise(language).steps}
        assert {o.id for o in steps["recovery"].options} == set(answer.shown["recovery"])
        assert [key.id for key in steps["recovery"].keys] == ["backoff"]
        assert steps["class"].option("spend-limit").why == reason


def test_an_accepted_answer_earns_credit_even_if_it_is_not_offered_today(course):
    chosen = {"class": "client-fault", "recovery": "fix-credentials"}
    course.edit(
        SCENARIO, "| transient |", "| client-fault | | Nothing is malformed. |\n| transient |"
    )
    answer = answer_at(someone("ada"), "night-audit", day(0), **chosen)
    course.edit(SCENARIO, "| client-fault | | Nothing is malformed. |\n", "")
    also = "[{class: conflict, recovery: resolve-then-retry}, {class: client-fault, recovery: fix-credentials}]"  # noqa: E501
    course.edit(SCENARIO, "level: 2", f"also: {also}")
    assert "client-fault" not in answer_at(someone("bob"), "night-audit", day(1)).shown["class"]

    regrade()

    assert (answer.verdict, stored(answer).verdict) == ("wrong", "right")


def test_a_regraded_profile_is_that_of_someone_who_met_the_right_key(course):
    ada, bob = someone("ada"), someone("bob")
    for number in (0, 3):
        answer_at(ada, "night-audit", day(number), "certain", **TRANSIENT)
    assert profiles.state_of(ada).summary.live_beliefs == ["every-429-clears"]
    rekey_scenario(course)
    for number in (0, 3):
        answer_at(bob, "night-audit", day(number), "certain", **TRANSIENT)

    regrade()

    ours, theirs = (Profile.objects.get(learner=learner) for learner in (ada, bob))
    assert (ours.schedule, ours.summary) == (theirs.schedule, theirs.summary)
    assert list(profiles.state_of(ada).schedule.cards) == ["classes/transient"]


def test_an_exam_keeps_its_form_and_its_score_follows(course):
    course.remove(QUESTION, "fr/questions/two-statuses.md")
    sitting = sittings.start(live.current(), someone("ada"), 10, 0, day(0), Random(1))
    sittings.save_choices(sitting.questions.get(), "en", ["backoff"], [], False, day(0))
    sittings.finish(sitting, day(0))
    assert reports.scores([sitting])[sitting.id].right == 0
    rekey_scenario(course)

    regrade()

    assert reports.scores([sitting])[sitting.id].right == 1
    exercise = Answer.objects.get().exercise()
    assert (exercise.exam_form, [step.role for step in exercise.steps]) == (True, ["recovery"])


def test_a_changed_misconception_is_regraded_only_for_those_who_showed_it(course):
    ada = someone("ada")
    answer = answer_at(ada, "night-audit", day(0), **{"class": "transient"})
    answer_at(someone("bob"), "night-audit", day(0))
    course.edit(SCENARIO, "every-429-clears", "overload-means-give-up")

    assert regrade() == 1

    assert stored(answer).verdict == answer.verdict
    assert profiles.state_of(ada).summary.live_beliefs == ["overload-means-give-up"]


def test_an_answer_wrong_under_both_keys_gets_feedback_that_names_the_new_one(course):
    answer = pick_statuses(someone("ada"), 529, 500)
    tick(course, 401, 500)
    regrade()
    assert stored(answer).verdict == "wrong"
    assert [key.label for key in stored(answer).exercise().steps[0].keys] == [
        "Status 401",
        "Status 500",
    ]


def test_rewording_a_reason_or_a_story_regrades_nothing(course):
    answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    course.edit(SCENARIO, "hours ago", "long ago")
    course.edit(SCENARIO, "A hotel chain", "A motel")
    assert (plan().items, plan().left) == ([], {})


def test_a_third_tick_credits_any_two_since_two_were_asked_for(course):
    answer = pick_statuses(someone("ada"), 401, 500)
    tick(course, 401, 413, 500)
    regrade()
    assert (answer.verdict, stored(answer).verdict) == ("wrong", "right")


def test_a_withheld_translation_keeps_its_words_and_takes_the_new_key(course):
    [pair] = [pair for pair in course.load().pairs if pair.original.path == QUESTION]
    french = "fr/questions/two-statuses.md"
    course.write(french, stamped(course.read(french).encode(), pair.original))
    answer = pick_statuses(someone("ada"), 401, 500, language="fr")
    tick(course, 401, 500)
    course.edit(QUESTION, "An internal fault usually passes.", "This one never passes.")
    assert "fr" not in live.current().items["two-statuses"].wordings

    regrade()

    keys = stored(answer).exercise().steps[0].keys
    assert [(key.label, key.why) for key in keys] == [
        ("Le statut 401", "La même clé échoue de la même façon."),
        ("Le statut 500", "This one never passes."),
    ]
    assert stored(answer).verdict == "right"

    [pair] = [pair for pair in course.load().pairs if pair.original.path == QUESTION]
    words = re.sub(r"(?s)(Le statut 500\n  > ).*", r"\1Celui-ci dure.\n", course.read(french))
    course.write(french, stamped(words.replace("[x]", "[ ]").encode(), pair.original))
    keys = feedback_on(stored(answer), "fr").exercise.steps[0].keys
    assert [key.why for key in keys] == ["La même clé échoue de la même façon.", "Celui-ci dure."]


def test_a_typed_quiz_follows_its_table(course):
    catalog = live.current()
    [quiz] = [
        item
        for item in catalog.items_by_skill["statuses/401"]
        if item.original.title == "From status to type"
    ]
    answer = answer_at(someone("ada"), quiz.id, day(0), choice="bad_key_error")
    course.edit("en/tables/statuses.md", "`authentication_error`", "`bad_key_error`")
    regrade()
    assert (answer.verdict, stored(answer).verdict) == ("wrong", "right")


def test_todays_key_laid_over_todays_items_changes_nothing(shipped):
    for item in shipped.items.values():
        served = exercise_for(shipped, item)
        for one in (served, served.for_exam) if fits_an_exam(item) else (served,):
            store_snapshots(one)
            comparison = compare(shipped, item, one.digest)
            assert comparison.snapshot.versions == one.versions, item.id
            assert comparison.is_current, item.id
            assert comparison.is_answerable, item.id
