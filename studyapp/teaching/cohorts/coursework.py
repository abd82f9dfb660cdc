"""What changes a learner's work: joining, starting, and being given more time."""

from datetime import datetime, timedelta
from random import Random

from django.db import transaction

from studyapp.accounts.locks import lock_learner
from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.exams import sittings
from studyapp.exams.models import Sitting
from studyapp.exams.paper import is_one_stem
from studyapp.progress.models import Round, RoundKind
from studyapp.progress.planning import Reason

from .completion import counted_answers, update_completion
from .models import Assignment, Cohort, Work


class ExamIsOver(Exception):
    """Its clock can no longer change."""


class NotOpen(Exception):
    """The test has yet to open, or has closed."""


class ClockWouldShorten(Exception):
    """A learner who is sitting an exam keeps the time that they started with."""


def count_earlier_answers(catalog: Catalog, learner: Learner) -> None:
    """For answers that came while no assignment was watching: as a guest, or before joining."""
    update_completion(catalog, list(Assignment.objects.open_to(learner)), [learner.pk])


@transaction.atomic
def join(
    catalog: Catalog,
    cohort: Cohort,
    learner: Learner,
    now: datetime,
    display_name: str = "",
    shares_answers: bool = False,
) -> None:
    """`shares_answers` is for a learner who has been shown the notice. Others are asked later."""
    lock_learner(learner)
    membership, _ = cohort.memberships.get_or_create(learner=learner, defaults={"joined_at": now})
    membership.display_name = display_name or membership.display_name
    membership.shares_answers |= shares_answers
    membership.save(update_fields=["display_name", "shares_answers"])
    count_earlier_answers(catalog, learner)


@transaction.atomic
def start_items(
    catalog: Catalog, assignment: Assignment, learner: Learner, now: datetime, random: Random
) -> Round | None:
    """A round of the items that are left, if any."""
    lock_learner(learner)
    answered = counted_answers([assignment], [learner.pk]).get((assignment.pk, learner.pk), {})
    left = [id for id in assignment.items_in(catalog) if id not in answered]
    if not left:
        return None
    random.shuffle(left)  # They were picked topic by topic, which would hint at their answers.
    return learner.rounds.create(
        kind=RoundKind.ASSIGNMENT,
        subject=str(assignment.pk),
        entries=[(id, Reason.PRACTICE) for id in left],
        started_at=now,
    )


@transaction.atomic
def start_exam(
    catalog: Catalog, assignment: Assignment, learner: Learner, now: datetime, random: Random
) -> Sitting:
    """The learner's one sitting of this exam, however often they ask."""
    assert assignment.exam_size
    lock_learner(learner)
    work, _ = Work.objects.get_or_create(assignment=assignment, learner=learner)
    if work.sitting is None:
        size = assignment.exam_size
        work.sitting = sittings.start(catalog, learner, size, work.extra_time, now, random)
        work.save(update_fields=["sitting"])
    return work.sitting


@transaction.atomic
def start_test(
    catalog: Catalog, assignment: Assignment, learner: Learner, now: datetime, random: Random
) -> Sitting:
    """The learner's one sitting: everyone's paper, in an order of their own."""
    lock_learner(learner)
    work, _ = Work.objects.get_or_create(assignment=assignment, learner=learner)
    if work.sitting is None:
        opens_at = assignment.opens_at or assignment.set_at
        if not opens_at <= now < assignment.due_for(work.extended_to):
            raise NotOpen
        catalog = catalog.with_private
        paper = [
            item for id in assignment.items_in(catalog) if is_one_stem(item := catalog.items[id])
        ]
        random.shuffle(paper)
        deadline = deadline_of(assignment, work, now)
        work.sitting = sittings.start_paper(
            catalog, learner, paper, work.extra_time, now, deadline, assignment.withholds_results
        )
        work.save(update_fields=["sitting"])
    return work.sitting


def deadline_of(test: Assignment, work: Work, started_at: datetime) -> datetime:
    """Closing cuts a late start short, but never takes extra time away."""
    usual = timedelta(minutes=test.minutes or 0)
    return min(started_at + usual, test.due_for(work.extended_to)) + usual * work.extra_time / 100


def follow_a_later_closing(test: Assignment, now: datetime) -> None:
    """Give back to running clocks the time that the earlier closing had cut."""
    running = test.works.filter(sitting__finished_at=None, sitting__deadline__gt=now)
    for work in running.select_related("sitting"):
        assert work.sitting
        deadline = deadline_of(test, work, work.sitting.started_at)
        if deadline > work.sitting.deadline:
            Sitting.objects.filter(pk=work.sitting.pk, finished_at=None).update(deadline=deadline)


@transaction.atomic
def grant_time(
    assignment: Assignment,
    learner: Learner,
    due_at: datetime,
    extra_time: int | None,
    now: datetime,
) -> None:
    """A later due date, and more on an exam's clock even if it runs. None leaves the clock."""
    lock_learner(learner)
    work, _ = Work.objects.get_or_create(assignment=assignment, learner=learner)
    work.extended_to = due_at if due_at > assignment.due_at else None
    if extra_time is not None and extra_time != work.extra_time:
        work.extra_time = extra_time
        if work.sitting:
            _lengthen(assignment, work.sitting, extra_time, now)
    work.save(update_fields=["extended_to", "extra_time"])
    if assignment.is_test:
        follow_a_later_closing(assignment, now)


def _lengthen(assignment: Assignment, sitting: Sitting, extra_time: int, now: datetime) -> None:
    if not sitting.is_open(now):
        raise ExamIsOver
    if extra_time < sitting.extra_time:
        raise ClockWouldShorten
    usual = usual_time(assignment, sitting.size)
    sitting.deadline += usual * (extra_time - sitting.extra_time) / 100
    sitting.extra_time = extra_time
    sitting.save(update_fields=["deadline", "extra_time"])


def usual_time(assignment: Assignment, size: int) -> timedelta:
    """On the clock, before any extra time."""
    if assignment.minutes:
        return timedelta(minutes=assignment.minutes)
    return timedelta(seconds=size * sittings.SECONDS_AN_ITEM)
