"""Reading an answer that waited on a device: the form that could not be sent, and its time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal
from uuid import UUID

from django.core import signing
from django.core.exceptions import TooManyFieldsSent
from django.http import QueryDict
from django.urls import Resolver404, resolve
from django.utils import translation
from msgspec import Meta, Struct

from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.drills import wordings
from studyapp.drills.attempts import resume
from studyapp.drills.models import PLAIN_DRILL, Answer, AnswerSource, Confidence, Origin
from studyapp.drills.recording import marked_answer
from studyapp.drills.serving import LocalizedExercise, exercise_for
from studyapp.drills.views import attempt_signer
from studyapp.grading.investigation import Route
from studyapp.progress.models import Round
from studyapp.reference import checks

from . import planning

# How far back an answer may be dated if the device can't show when it downloaded.
OLDEST_WITHOUT_DOWNLOAD = timedelta(days=7)
Milliseconds = Annotated[int, Meta(ge=-(2**53), le=2**53)]  # Since 1970, by the device's clock.
Refusal = Literal["unreadable", "incomplete", "changed"]


class Entry(Struct):
    """Devices keep these across releases: a new field needs a default, and none may be renamed."""

    owner: str
    address: Annotated[str, Meta(max_length=300)]  # The form's action.
    fields: Annotated[str, Meta(max_length=16_000)]  # URL-encoded.
    at: Milliseconds
    since: str = ""  # From `signed_time`.


class Refused(Exception):
    """Sending it again would not help."""

    def __init__(self, reason: Refusal) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Place:
    """Where an answer was given."""

    item_id: str
    attempt: str
    origin: Origin = PLAIN_DRILL
    round: Round | None = None


@dataclass(frozen=True)
class Received:
    """Marked, and not yet stored. Nor is its round, if that was only planned."""

    answer: Answer
    served: LocalizedExercise
    round: Round | None


def _clock() -> signing.Signer:
    return signing.Signer(salt="downloaded-at")


def signed_time(now: datetime) -> str:
    return _clock().sign(str(now.timestamp()))


def plausible_time(entry: Entry, sent_at: int, now: datetime) -> datetime:
    """Its age is believed rather than its date, so a clock that is always wrong does no harm."""
    try:
        earliest = datetime.fromtimestamp(float(_clock().unsign(entry.since)), UTC)
    except signing.BadSignature:
        earliest = now - OLDEST_WITHOUT_DOWNLOAD
    age = min((sent_at - entry.at) / 1000, (now - earliest).total_seconds())
    return now - timedelta(seconds=max(age, 0))


def receive(
    catalog: Catalog, learner: Learner, entry: Entry, sent_at: int, now: datetime
) -> Received:
    language = translation.get_language_from_path(entry.address)
    try:
        data = QueryDict(entry.fields)
        with translation.override(language):
            place = _place(learner, entry.address, data)
    except (TooManyFieldsSent, Resolver404, signing.BadSignature):
        raise Refused("unreadable") from None
    served = _wording(catalog, place, data)
    exercise = served.exercise(str(language))
    attempt = resume(exercise, place.attempt, data)
    if attempt.pending:
        raise Refused("incomplete")
    if exercise.places:
        looks = learner.looks.filter(item=exercise.id).order_by("pk")
        attempt.route = Route.through(exercise, list(looks.values_list("place", flat=True)))
    # An assignment has a deadline, so there the device's word is not taken.
    is_assigned = place.origin.source == AnswerSource.ASSIGNMENT
    at = now if is_assigned else plausible_time(entry, sent_at, now)
    answer = marked_answer(
        learner, place.attempt, served.digest, exercise, attempt.choices, at, place.origin
    )
    confidence = str(data.get("confidence", ""))
    answer.confidence = confidence if confidence in Confidence.values else ""
    answer.own_words = attempt.own_words
    return Received(answer, served, place.round)


def _place(learner: Learner, address: str, data: QueryDict) -> Place:
    match = resolve(address)
    if match.view_name == "drills:drill":
        item_id = match.kwargs["item_id"]
        return Place(item_id, attempt_signer(item_id).unsign(str(data.get("attempt", ""))))
    if match.view_name == "reference:lesson":
        item_id = str(data.get(checks.FIELD, ""))
        return Place(item_id, checks.attempt_name(item_id), Origin(AnswerSource.LESSON))
    if match.view_name == "progress:round-item":
        round, number = _round(learner, match.kwargs["round_id"], data), match.kwargs["number"]
        if 1 <= number <= len(round.entries):
            return Place(
                round.entries[number - 1][0], round.attempt(number), round.origin(number), round
            )
    raise Refused("unreadable")


def _round(learner: Learner, round_id: UUID, data: QueryDict) -> Round:
    stored = Round.objects.filter(pk=round_id).first()
    if stored and stored.learner_id != learner.pk:
        raise Refused("unreadable")
    return stored or planning.planned_round(round_id, str(data.get(planning.FIELD, "")))


def _wording(catalog: Catalog, place: Place, data: QueryDict) -> LocalizedExercise:
    """What was shown, even if the item has since been edited, retired or made private."""
    shown = wordings.shown_in(data, place.attempt, place.item_id)
    if item := catalog.items.get(place.item_id):
        today = exercise_for(catalog, item)
        # A lesson that was only read has stored no snapshot.
        if shown or data.get(wordings.FIELD) == wordings.signed(today, place.attempt):
            return wordings.to_mark(data, place.attempt, today)
    if shown is None:
        raise Refused("changed")
    return shown
