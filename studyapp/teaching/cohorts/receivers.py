from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models import F
from django.dispatch import receiver
from django.http import HttpRequest

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import exporting, merged
from studyapp.catalog import live
from studyapp.catalog.images import Image
from studyapp.drills.models import Answer
from studyapp.drills.recording import answers_recorded, answers_regraded
from studyapp.exams.models import Sitting
from studyapp.exams.signals import awaiting_results, sitting_finished
from studyapp.reference.signals import checking_image_access

from .completion import update_completion
from .coursework import count_earlier_answers
from .joining import cohort_ahead, join_and_confirm
from .models import Assignment, Membership
from .releasing import release_due
from .signals import scores_changed


@receiver(answers_recorded)
def count_towards_assignments(
    learner: Learner, answers: Sequence[Answer], **kwargs: object
) -> None:
    if learner.is_guest:
        return
    # Every answer of an account passes here, and most are to no assigned item: one light query.
    items = {answer.item for answer in answers}
    given = Assignment.objects.given_to(learner).only("items", "set_at", "minutes").order_by()
    concerned = [assignment for assignment in given if not items.isdisjoint(assignment.items)]
    if concerned:
        update_completion(live.last_seen(), concerned, [learner.pk])


@receiver(sitting_finished)
def announce_score(sitting: Sitting, **kwargs: object) -> None:
    if not sitting.is_withheld:
        for id in Assignment.objects.filter(works__sitting=sitting).values_list("pk", flat=True):
            scores_changed.send(Assignment, assignment=id, learners=[sitting.learner_id])


@receiver(answers_regraded)
def announce_regraded_scores(item: str, learners: Collection[int], **kwargs: object) -> None:
    members = defaultdict(list)
    for cohort, learner in Membership.objects.filter(learner__in=learners).values_list(
        "cohort", "learner"
    ):
        members[cohort].append(learner)
    for assignment in Assignment.objects.filter(cohort__in=members):
        if (item in assignment.items or assignment.exam_size) and not assignment.withholds_results:
            scores_changed.send(
                Assignment, assignment=assignment.pk, learners=members[assignment.cohort_id]
            )


@receiver(awaiting_results)
def release_results(learner: Learner, now: datetime, **kwargs: object) -> None:
    tests = Assignment.objects.filter(works__learner=learner, works__sitting__is_withheld=True)
    release_due(list(tests), [learner.pk], now)


@receiver(checking_image_access)
def assigns_image(learner: Learner, image: Image, **kwargs: object) -> bool:
    """A test's images come with its sitting."""
    given = Assignment.objects.given_to(learner).filter(minutes=None)
    return any(image.private_to.intersection(ids) for ids in given.values_list("items", flat=True))


@receiver(merged)
def count_answers_given_as_a_guest(account: Learner, **kwargs: object) -> None:
    count_earlier_answers(live.last_seen(), account)


@receiver(user_logged_in)
def join_on_the_way(request: HttpRequest, user: Learner, **kwargs: object) -> None:
    """The form that was just sent said so, under its fields."""
    if request.method == "POST" and (cohort := cohort_ahead(request)):
        join_and_confirm(request, cohort, user)


@receiver(exporting)
def export_cohorts(learner: Learner, **kwargs: object) -> dict[str, Any]:
    of_work = ("extra_time", "extended_to", "sitting", "finished_at")
    of_assignment = ("title", "items", "exam_size", "set_at", "due_at")
    of_test = ("minutes", "opens_at", "results", "released_at")
    of_membership = ("joined_at", "display_name", "shares_answers")
    return {
        "cohorts": list(learner.memberships.values(*of_membership, name=F("cohort__name"))),
        "assignments": list(learner.works.values(*of_work, title=F("assignment__title"))),
        "cohorts_taught": [
            {
                "name": cohort.name,
                "assignments": list(cohort.assignments.values(*of_assignment, *of_test)),
            }
            for cohort in learner.cohorts.all()
        ],
        "cohorts_co_taught": list(learner.co_taught.values("name")),
    }
