"""When each skill comes back. Pure: the time is passed in."""

import zlib
from datetime import UTC, date, datetime, timedelta, tzinfo

import fsrs
from msgspec import Struct, field

from studyapp.grading.verdict import PartResult

# Whole days only, since a round handles coming back within minutes; no fuzz, so that the same
# answers always give the same schedule.
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
RECHECK_WITHIN = timedelta(days=6)
FINAL_DAYS = 7  # Before an exam, every skill gets a review within this many days of it.


class Card(Struct, array_like=True):
    stability: float
    difficulty: float
    reviewed_at: datetime
    due_at: datetime
    last_item: str
    confident_error_at: datetime | None = None  # Until the skill is seen again on a later day.


class Seen(Struct, array_like=True):
    verdict: str
    at: datetime


class Schedule(Struct):
    cards: dict[str, Card] = field(default_factory=dict)  # By skill.
    items: dict[str, Seen] = field(default_factory=dict)  # The latest answer to each.

    def review(
        self, part: PartResult, item: str, confidence: str, at: datetime, zone: tzinfo
    ) -> None:
        old = self.cards.get(part.part.skill)
        card = fsrs.Card(card_id=0, due=at)
        if old:
            card = fsrs.Card(
                0,
                fsrs.State.Review,
                None,
                old.stability,
                old.difficulty,
                old.due_at,
                old.reviewed_at,
            )
        card, _log = _SCHEDULER.review_card(card, _rating(part, confidence), at.astimezone(UTC))
        assert card.stability is not None
        assert card.difficulty is not None

        error_at = old.confident_error_at if old else None
        if error_at and day_of(error_at, zone) < day_of(at, zone):
            error_at = None
        if confidence == "certain" and part.verdict != "right":
            error_at = at
        due_at = min(card.due, error_at + RECHECK_WITHIN) if error_at else card.due
        self.cards[part.part.skill] = Card(
            card.stability, card.difficulty, at, due_at, item, error_at
        )

    def due_day(self, skill: str, zone: tzinfo, exam: date | None = None) -> date:
        card = self.cards[skill]
        due = day_of(card.due_at, zone)
        if exam and due >= exam and (exam - day_of(card.reviewed_at, zone)).days > FINAL_DAYS:
            # Spread over the last days, the same way each time.
            return exam - timedelta(days=1 + zlib.crc32(skill.encode()) % FINAL_DAYS)
        return due


def day_of(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date()


def _rating(part: PartResult, confidence: str) -> fsrs.Rating:
    # A lucky guess shows no more knowledge than a miss.
    if confidence == "guessing" or any(not m.right and m.step.role != "layer" for m in part.marks):
        return fsrs.Rating.Again
    if part.verdict != "right":
        return fsrs.Rating.Hard
    return fsrs.Rating.Easy if confidence == "certain" else fsrs.Rating.Good
