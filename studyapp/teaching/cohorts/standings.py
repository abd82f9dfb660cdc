"""Where learners stand on assignments. Scores are read from answers, so a regrade shows at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Q, TextChoices
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from studyapp.catalog.catalog import Catalog
from studyapp.drills.models import Verdict
from studyapp.exams.models import Sitting
from studyapp.exams.reports import scores
from studyapp.progress.summary import Tally

from .coursework import Counted, catch_up, counted_answers
from .models import Assignment, Cohort, Work


class Status(TextChoices):
    NOT_STARTED = "not-started", _("Not started")
    STARTED = "started", _("Under way")
    OVERDUE = "overdue", _("Overdue")
    DONE = "done", _("Done on time")
    LATE = "late", _("Done late")


@dataclass(frozen=True)
class Standing:
    work: Work  # Not stored, for a learner who has none.
    answers: dict[str, Counted]  # By item. Empty for an exam.
    score: Tally | None  # So far. An exam has none until it ends.
    due_at: datetime
    now: datetime

    @property
    def finished_at(self) -> datetime | None:
        return (self.work.sitting or self.work).finished_at

    @property
    def status(self) -> Status:
        if self.finished_at:
            return Status.LATE if self.finished_at > self.due_at else Status.DONE
        if self.now > self.due_at:
            return Status.OVERDUE
        return Status.STARTED if self.answers or self.work.sitting else Status.NOT_STARTED


def due_at(assignment: Assignment, extended_to: datetime | None) -> datetime:
    """An extension never shortens: the date for everyone may since have moved past it."""
    return max(assignment.due_at, extended_to or assignment.due_at)


def standings(
    catalog: Catalog, assignment: Assignment, learners: Collection[int], now: datetime
) -> dict[int, Standing]:
    """By learner's id, in a fixed number of queries."""
    catch_up(catalog, [assignment], learners, now)
    stored = assignment.works.filter(learner__in=learners).select_related("sitting")
    works = {work.learner_id: work for work in stored}
    sat: list[Sitting] = [work.sitting for work in works.values() if work.sitting]
    exam_scores, counted = scores(sat), counted_answers(assignment, learners)
    required = set(assignment.items_in(catalog))

    def standing(learner: int) -> Standing:
        work, answers = works.get(learner) or Work(), counted[learner]
        score = exam_scores.get(work.sitting_id) if work.sitting_id else None
        if answers:
            right = sum(answer.verdict == Verdict.RIGHT for answer in answers.values())
            score = Tally(right, len(required | answers.keys()))
        return Standing(work, answers, score, due_at(assignment, work.extended_to), now)

    return {learner: standing(learner) for learner in learners}


@dataclass(frozen=True)
class Completion:
    assignment: Assignment
    done: Tally  # On time or late, out of the members.
    late: int
    overdue: int


def completions(
    catalog: Catalog, cohort: Cohort, members: Collection[int], now: datetime
) -> Sequence[Completion]:
    """The statuses of each assignment, counted by the database. The latest due comes first."""
    assignments = list(cohort.assignments.reverse())
    catch_up(catalog, assignments, members, now)
    is_late = Q(end__gt=F("assignment__due_at")) & (
        Q(extended_to=None) | Q(end__gt=F("extended_to"))
    )
    rows = (
        Work.objects.filter(assignment__cohort=cohort)
        .filter(learner__in=cohort.memberships.values("learner"))
        .alias(end=Coalesce("finished_at", "sitting__finished_at"))
        .values_list("assignment")
        .annotate(
            done=Count("pk", filter=Q(end__isnull=False)),
            late=Count("pk", filter=is_late),
            excused=Count("pk", filter=Q(end__isnull=True, extended_to__gte=now)),
        )
    )
    counts = {pk: figures for pk, *figures in rows}

    def completion(assignment: Assignment) -> Completion:
        done, late, excused = counts.get(assignment.pk, (0, 0, 0))
        overdue = len(members) - done - excused if now > assignment.due_at else 0
        return Completion(assignment, Tally(done, len(members)), late, overdue)

    return [completion(assignment) for assignment in assignments]
