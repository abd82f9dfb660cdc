"""Recording a device's answers together, each of them once."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

import msgspec
from django.db import transaction

from studyapp.accounts.locks import lock_learner
from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.drills.models import Answer
from studyapp.drills.recording import answers_recorded
from studyapp.drills.serving import store_snapshots
from studyapp.grading.investigation import LOOKS
from studyapp.progress.models import Round

from .answers import Entry, Milliseconds, Received, Refusal, Refused, receive

MOST_ANSWERS = 200

# "held" is someone else's answer, which the device keeps for them.
Outcome = Literal["recorded", "already-recorded", "held"] | Refusal


class Batch(msgspec.Struct):
    sent_at: Milliseconds
    # Read one by one, so that a bad one doesn't block the rest.
    answers: Annotated[list[msgspec.Raw], msgspec.Meta(max_length=MOST_ANSWERS)]


def read_entries(batch: Batch, owner: str) -> list[Entry | Outcome]:
    """An answer with no owner is a first visitor's, and goes to whoever they have become."""
    entries: list[Entry | Outcome] = []
    for raw in batch.answers:
        try:
            entry = msgspec.json.decode(raw, type=Entry)
        except (msgspec.DecodeError, UnicodeError):
            entries.append("unreadable")
        else:
            entries.append(entry if entry.owner in ("", owner) else "held")
    return entries


@transaction.atomic
def record_entries(
    catalog: Catalog,
    learner: Learner,
    entries: Sequence[Entry | Outcome],
    sent_at: int,
    now: datetime,
) -> list[Outcome]:
    learner = lock_learner(learner)
    new: dict[str, Received] = {}
    outcomes: list[Outcome] = []
    for entry in entries:
        if not isinstance(entry, Entry):
            outcomes.append(entry)
            continue
        try:
            received = receive(catalog, learner, entry, sent_at, now)
        except Refused as refusal:
            outcomes.append(refusal.reason)
            continue
        attempt = received.answer.attempt
        if attempt in new or learner.answers.filter(attempt=attempt).exists():
            outcomes.append("already-recorded")
        else:
            new[attempt] = received
            outcomes.append("recorded")
    if new:
        _store(learner, list(new.values()))
    return outcomes


def _store(learner: Learner, received: Sequence[Received]) -> None:
    store_snapshots(*(one.served for one in received))
    for one in received:
        if one.round and one.round.learner_id is None:
            planned = {"entries": one.round.entries, "started_at": one.answer.answered_at}
            Round.objects.get_or_create(pk=one.round.id, learner=learner, defaults=planned)
        if LOOKS in one.answer.choices:
            learner.looks.filter(item=one.answer.item).delete()
    answers = Answer.objects.bulk_create(one.answer for one in received)
    # One signal, since an answer older than the profile has it replayed.
    answers_recorded.send(Answer, learner=learner, answers=answers)
