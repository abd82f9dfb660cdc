"""`studyapp regrade`."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from studyapp.drills.models import Snapshot
from studyapp.teaching.bank.models import Correction
from tests.answers import answer_at, day

from .edits import QUESTION, SCENARIO, TRANSIENT, pick_statuses, rekey_scenario, someone, stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("course")]


def command(*arguments):
    call_command("regrade", *arguments, stdout=(output := StringIO()))
    return output.getvalue().splitlines()


def test_the_command_previews_then_applies(course):
    answer = answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    pick_statuses(someone("bob"), 401, 500)
    rekey_scenario(course)
    course.write(QUESTION, course.read(QUESTION).split("- [ ] Status 500")[0])

    assert command("--dry-run") == [
        "night-audit: gaining 1, losing 0, same verdict 0.",
        "two-statuses: left as they were 1. An option that the learner chose no longer exists.",
        "Answers to regrade: 1. Nothing was changed.",
    ]
    assert command("two-statuses")[-1] == "Answers regraded: 0."
    assert (stored(answer).verdict, Snapshot.objects.count()) == ("wrong", 2)
    assert command()[-1] == "Answers regraded: 1."
    assert stored(answer).verdict == "right"
    with pytest.raises(CommandError, match="no item named night-audi"):
        command("night-audi")


def test_the_command_regrades_a_reworded_item_only_when_it_is_named(course):
    answer_at(someone("ada"), "night-audit", day(0))
    rekey_scenario(course)
    course.edit(SCENARIO, "five hours", "five seconds")
    assert command()[0].endswith("Its wording has changed too. Skipped: name it to regrade it.")
    assert not Correction.objects.exists()
    assert command("night-audit")[-1] == "Answers regraded: 1."
