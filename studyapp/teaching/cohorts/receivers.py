from collections.abc import Sequence
from typing import Any

from django.db.models import F
from django.dispatch import receiver

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import exporting, merged
from studyapp.catalog import live
from studyapp.drills.models import Answer
from studyapp.drills.recording import answers_recorded

from .coursework import settle, settle_for
from .models import Assignment


@receiver(answers_recorded)
def count_towards_assignments(
    learner: Learner, answers: Sequence[Answer], **kwargs: object
) -> None:
    # Every answer on the site passes here, and most are by people in no cohort.
    if learner.is_guest or not learner.memberships.exists():
        return
    items = {answer.item for answer in answers}
    for assignment in Assignment.objects.open_to(learner):
        if not items.isdisjoint(assignment.items):
            settle(live.current(), assignment, [learner.pk])


@receiver(merged)
def count_answers_given_as_a_guest(account: Learner, **kwargs: object) -> None:
    settle_for(live.current(), account)


@receiver(exporting)
def export_cohorts(learner: Learner, **kwargs: object) -> dict[str, Any]:
    of_work = ("extra_time", "extended_to", "sitting", "finished_at")
    of_assignment = ("title", "items", "exam_size", "set_at", "due_at")
    return {
        "cohorts": list(learner.memberships.values("joined_at", name=F("cohort__name"))),
        "assignments": list(learner.works.values(*of_work, title=F("assignment__title"))),
        "cohorts_taught": [
            {"name": cohort.name, "assignments": list(cohort.assignments.values(*of_assignment))}
            for cohort in learner.cohorts.all()
        ],
    }
