from dataclasses import dataclass
from functools import cached_property, lru_cache
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from studyapp.grading.exercise import Exercise
from studyapp.grading.investigation import LOOKS
from studyapp.grading.verdict import GradeResult, grade

Versions = dict[str, Exercise]  # One exercise in each of its languages.


def in_language(versions: Versions, language: str) -> Exercise:
    return versions.get(language) or next(iter(versions.values()))


class Snapshot(models.Model):
    """An item as it was served. Never changed, so that history survives edits and deletions."""

    digest = models.CharField(primary_key=True, max_length=64)
    payload = models.TextField()  # `Versions`, as JSON.

    def __str__(self) -> str:
        return self.digest


@lru_cache(maxsize=512)
def read_snapshot(digest: str) -> Versions:
    return msgspec.json.decode(Snapshot.objects.get(digest=digest).payload, type=Versions)


class Verdict(models.TextChoices):
    RIGHT = "right", _("Right")
    PARTLY = "partly", _("Partly right")
    WRONG = "wrong", _("Wrong")


class Confidence(models.TextChoices):
    GUESSING = "guessing", _("Guessing")
    FAIRLY_SURE = "fairly-sure", _("Fairly sure")
    CERTAIN = "certain", _("Certain")


class AnswerSource(models.TextChoices):
    DRILL = "drill"
    LESSON = "lesson"
    ROUND = "round"
    ASSIGNMENT = "assignment"  # A round of assigned items. An assigned exam is a sitting.
    SITTING = "sitting"
    PASTE = "paste"


@dataclass(frozen=True)
class Origin:
    """Where an answer was given: the values of its columns `source`, `source_id` and `number`."""

    source: str = AnswerSource.DRILL
    source_id: UUID | None = None
    number: int | None = None


PLAIN_DRILL = Origin()


class ShownAnswerManager(models.Manager["Answer"]):
    def get_queryset(self) -> models.QuerySet["Answer"]:
        return super().get_queryset().filter(is_withheld=False)


class Answer(models.Model):
    """A fact: stored once. Only a regrade changes its verdict, and nothing changes its choices."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "answers", db_index=False)
    attempt = models.CharField(max_length=64)  # Also seeds the shuffle.
    item = models.CharField(max_length=80)
    source = models.CharField(max_length=10, choices=AnswerSource, default=AnswerSource.DRILL)
    source_id = models.UUIDField(null=True, blank=True)  # Of its round or sitting,
    number = models.PositiveSmallIntegerField(null=True, blank=True)  # and its place there.
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, db_index=False)
    language = models.CharField(max_length=2)
    shown = models.JSONField()  # By step name, the options' ids in the order shown.
    choices = models.JSONField()  # By step name, the ids chosen or the text typed.
    verdict = models.CharField(max_length=6, choices=Verdict)
    confidence = models.CharField(max_length=11, choices=Confidence, blank=True)
    own_words = models.JSONField(default=dict)  # By step name, a recovery typed before the options.
    answered_at = models.DateTimeField()
    regraded = models.BooleanField(default=False)
    # Given in a test whose results are not out yet. `objects` and `learner.answers` leave it out,
    # so that nothing made from a learner's answers can give its verdict away.
    is_withheld = models.BooleanField(default=False, db_default=False)

    objects = ShownAnswerManager()
    with_withheld = models.Manager()  # noqa: DJ012  It is taken for a field.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "attempt"], name="one_answer_per_attempt")
        ]
        indexes = [models.Index(fields=["learner", "item"])]

    def __str__(self) -> str:
        return f"{self.item}: {self.verdict}"

    def exercise(self, language: str = "") -> Exercise:
        return in_language(read_snapshot(self.snapshot_id), language or self.language)

    @property
    def looks(self) -> list[str]:
        """In an investigation, the places looked at, in order."""
        return list(self.choices.get(LOOKS, ()))

    @property
    def unsupported(self) -> bool:
        return LOOKS in self.choices and self.result.unsupported

    @property
    def is_guess(self) -> bool:
        return self.confidence == Confidence.GUESSING or self.unsupported

    @cached_property
    def result(self) -> GradeResult:
        return grade(self.exercise(), self.choices)


class Look(models.Model):
    """A place seen in an investigation that is still open. Its answer then takes the looks over.

    They belong to the item rather than to an attempt, so that starting afresh refunds nothing.
    """

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "looks", db_index=False)
    item = models.CharField(max_length=80)
    place = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "item", "place"], name="one_look_per_place")
        ]

    def __str__(self) -> str:
        return f"{self.item}: {self.place}"
