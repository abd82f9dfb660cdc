"""Storing an answer exactly once."""

from collections.abc import Mapping
from datetime import datetime

from django.db import IntegrityError, transaction
from django.dispatch import Signal

from studyapp.accounts.locks import lock_learner
from studyapp.accounts.models import Learner
from studyapp.grading.exercise import Exercise
from studyapp.grading.investigation import LOOKS
from studyapp.grading.options import in_order
from studyapp.grading.verdict import Choices, grade

from .models import PLAIN_DRILL, Answer, Origin
from .serving import LocalizedExercise, store_snapshots

# Sent inside the transaction that stores them, with `answers` and their locked `learner`.
answers_recorded = Signal()
# Sent inside the transaction of a regrade, with the `item`'s id and those of its locked `learners`.
answers_regraded = Signal()


def marked_answer(
    learner: Learner,
    attempt: str,
    digest: str,
    exercise: Exercise,
    choices: Choices,
    now: datetime,
    origin: Origin = PLAIN_DRILL,
) -> Answer:
    """An answer with its verdict, not yet stored."""
    result = grade(exercise, choices)
    answer = Answer(
        learner=learner,
        attempt=attempt,
        item=exercise.id,
        source=origin.source,
        source_id=origin.source_id,
        number=origin.number,
        snapshot_id=digest,
        language=exercise.language,
        shown={s.name: [o.id for o in in_order(s, attempt)] for s in exercise.steps if not s.typed},
        choices=dict(choices),
        verdict=result.verdict,
        answered_at=now,
    )
    answer.result = result
    return answer


def record(
    learner: Learner,
    attempt: str,
    served: LocalizedExercise,
    language: str,
    choices: Choices,
    now: datetime,
    confidence: str = "",
    own_words: Mapping[str, str] | None = None,
    origin: Origin = PLAIN_DRILL,
) -> Answer:
    """Store the answer to this attempt, or return the one that it already has."""
    answer = marked_answer(
        learner, attempt, served.digest, served.exercise(language), choices, now, origin
    )
    answer.confidence, answer.own_words = confidence, dict(own_words or {})
    store_snapshots(served)
    try:
        with transaction.atomic():
            learner = lock_learner(learner)
            answer.save()
            if LOOKS in choices:
                learner.looks.filter(item=answer.item).delete()
            answers_recorded.send(Answer, learner=learner, answers=[answer])
    except IntegrityError:  # One answer to an attempt.
        if earlier := learner.answers.filter(attempt=attempt).first():
            return earlier
        raise
    return answer


@transaction.atomic
def record_look(learner: Learner, item_id: str, place: str) -> None:
    lock_learner(learner)
    learner.looks.get_or_create(item=item_id, place=place)
