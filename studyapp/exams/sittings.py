"""Everything that changes a sitting. The server's clock decides, and is passed in."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.db.models import F, QuerySet

from studyapp.accounts.locks import LearnerGone, lock_learner, lock_learners
from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.catalog.items import Item
from studyapp.drills.models import Answer, AnswerSource, Origin
from studyapp.drills.recording import answers_recorded, marked_answer
from studyapp.drills.serving import exercise_for, store_snapshots
from studyapp.progress.profiles import mark_stale, state_of

from .models import Question, Sitting
from .paper import draw_paper
from .signals import sitting_finished

SIZES = (10, 20, 53)
EXTRA_TIMES = (0, 25, 50, 100)  # In percent.
SECONDS_AN_ITEM = 136  # The real exam's pace: 53 items in 120 minutes.


class NothingToAsk(Exception):
    """The course has no item that fits an exam."""


class AnotherExamIsRunning(Exception):
    """A learner sits one at a time."""


class TimeIsUp(Exception):
    """The sitting is over, so nothing more can be saved."""


def start(
    catalog: Catalog, learner: Learner, size: int, extra_time: int, now: datetime, random: Random
) -> Sitting:
    """A smaller bank gives a shorter sitting."""
    paper = draw_paper(catalog, state_of(learner).schedule.items, size, random)
    allowed = timedelta(seconds=len(paper) * SECONDS_AN_ITEM * (100 + extra_time) / 100)
    return start_paper(catalog, learner, paper, extra_time, now, now + allowed)


def start_paper(
    catalog: Catalog,
    learner: Learner,
    paper: Sequence[Item],
    extra_time: int,
    now: datetime,
    deadline: datetime,
    is_withheld: bool = False,
) -> Sitting:
    if not paper:
        raise NothingToAsk
    served = [exercise_for(catalog, item).for_exam for item in paper]
    with transaction.atomic():
        lock_learner(learner)
        if learner.sittings.running(now).exists():
            raise AnotherExamIsRunning
        store_snapshots(*served)
        sitting = learner.sittings.create(
            size=len(paper),
            extra_time=extra_time,
            started_at=now,
            viewing_since=now,
            deadline=deadline,
            is_withheld=is_withheld,
        )
        Question.objects.bulk_create(
            Question(sitting=sitting, number=number, snapshot_id=one.digest)
            for number, one in enumerate(served, 1)
        )
    return sitting


@transaction.atomic
def save_choices(
    question: Question,
    language: str,
    chosen: Sequence[str],
    struck: Sequence[str],
    flagged: bool,
    now: datetime,
) -> None:
    """Options that were never offered are dropped."""
    if not _locked(question.sitting).is_open(now):
        raise TimeIsUp
    offered = [option.id for option in question.exercise().steps[0].options]
    question.chosen = [id for id in offered if id in chosen]
    question.struck = [id for id in offered if id in struck]
    question.flagged, question.language = flagged, language
    question.save(update_fields=["chosen", "struck", "flagged", "language"])


def turn_to(sitting: Sitting, number: int, now: datetime) -> None:
    """Start counting time for another question, or with 0 for none."""
    if sitting.viewing != number:
        with transaction.atomic():
            if (locked := _locked(sitting)).is_open(now):
                _stop_clock(locked, now)
                locked.viewing, locked.viewing_since = number, now
                locked.save(update_fields=["viewing", "viewing_since"])


@transaction.atomic
def finish(sitting: Sitting, now: datetime) -> None:
    """Turn the saved choices into answers, once."""
    learner = lock_learner(sitting.learner)
    locked = _locked(sitting)
    if locked.finished_at is None:
        locked.finished_at = end = min(now, locked.deadline)
        locked.save(update_fields=["finished_at"])
        _stop_clock(locked, end)
        sitting.is_withheld = locked.is_withheld
        answers = Answer.objects.bulk_create(_answers(sitting, locked.questions.all(), end))
        if not locked.is_withheld:
            answers_recorded.send(Answer, learner=learner, answers=answers)
        sitting_finished.send(Sitting, sitting=locked)
    sitting.finished_at = locked.finished_at


@transaction.atomic
def release(sittings: QuerySet[Sitting]) -> None:
    """Let their learners see them. Only now do the answers count towards their progress."""
    owners = dict(sittings.filter(is_withheld=True).values_list("pk", "learner"))
    lock_learners(owners.values())
    Sitting.objects.filter(pk__in=owners).update(is_withheld=False)
    answers = Answer.with_withheld.filter(learner__in=owners.values(), source_id__in=owners)
    answers.update(is_withheld=False)
    mark_stale(owners.values())


def finish_overdue(sittings: QuerySet[Sitting], now: datetime) -> None:
    """Nothing runs at a deadline: an abandoned sitting ends when someone next looks for it."""
    for sitting in sittings.filter(finished_at=None, deadline__lte=now).select_related("learner"):
        with suppress(LearnerGone):
            finish(sitting, now)


def _answers(sitting: Sitting, questions: Iterable[Question], end: datetime) -> list[Answer]:
    answers = []
    for question in (question for question in questions if question.chosen):
        exercise, attempt = question.exercise(), sitting.attempt(question.number)
        origin = Origin(AnswerSource.SITTING, sitting.id, question.number)
        choices = {exercise.steps[0].name: question.chosen}
        answer = marked_answer(
            sitting.learner, attempt, question.snapshot_id, exercise, choices, end, origin
        )
        answer.is_withheld = sitting.is_withheld
        answers.append(answer)
    return answers


def _locked(sitting: Sitting) -> Sitting:
    try:
        return Sitting.objects.select_for_update().get(pk=sitting.pk)
    except Sitting.DoesNotExist:
        raise LearnerGone from None


def _stop_clock(sitting: Sitting, now: datetime) -> None:
    spent = max(0.0, (now - sitting.viewing_since).total_seconds())
    sitting.questions.filter(number=sitting.viewing).update(seconds=F("seconds") + spent)
