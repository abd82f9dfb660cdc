"""An attempt is marked against the wording that it showed, whatever was edited meanwhile.

The wording is stored as a snapshot when it is first shown, and the form carries its signed digest.
"""

from weakref import WeakValueDictionary

from django.core import signing
from django.db import transaction
from django.http import QueryDict

from studyapp.grading.exercise import Exercise

from .models import Snapshot, read_snapshot
from .serving import LocalizedExercise, store_snapshots

FIELD = "wording"

# No snapshot is ever deleted, so a worker looks for each only once.
_stored: WeakValueDictionary[str, LocalizedExercise] = WeakValueDictionary()


def keep(served: LocalizedExercise, attempt: str) -> str:
    """The value of the field that will bring this wording back."""
    if _stored.get(served.digest) is not served:
        store_snapshots(served)
        transaction.on_commit(lambda: _stored.update({served.digest: served}))
    return signed(served, attempt)


def signed(served: LocalizedExercise, attempt: str) -> str:
    return _signer(attempt, served.item_id).sign(served.digest)


def shown_in(data: QueryDict, attempt: str, item_id: str) -> LocalizedExercise | None:
    """The wording that the form says it showed. A script may well send no such field."""
    try:
        return LocalizedExercise(read_snapshot(_digest(data, attempt, item_id)))
    except (signing.BadSignature, Snapshot.DoesNotExist):
        return None


def to_mark(data: QueryDict, attempt: str, today: LocalizedExercise) -> LocalizedExercise:
    """What was shown. Where that reads the same today, a key corrected meanwhile applies."""
    if str(data.get(FIELD, today.digest)).startswith(today.digest):
        return today
    shown = shown_in(data, attempt, today.item_id)
    if shown is None:
        return today
    reads_the_same = all(
        _words(exercise) == _words(today.exercise(language))
        for language, exercise in shown.versions.items()
    )
    return today if reads_the_same else shown


def _digest(data: QueryDict, attempt: str, item_id: str) -> str:
    return _signer(attempt, item_id).unsign(str(data.get(FIELD, "")))


def _signer(attempt: str, item_id: str) -> signing.Signer:
    return signing.Signer(salt=f"wording:{item_id}:{attempt}")


def _words(exercise: Exercise) -> object:
    """All that a learner can read before answering."""
    return (
        exercise.introduction,
        [part.body for part in exercise.parts],
        [(place.id, place.evidence, place.after) for place in exercise.places],
        [(s.name, s.count, {(o.id, o.label) for o in s.options}) for s in exercise.steps],
    )
