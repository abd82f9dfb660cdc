import uuid
from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse

from studyapp.drills.models import Snapshot, in_language, read_snapshot
from studyapp.grading.exercise import Exercise


class SittingQuerySet(models.QuerySet["Sitting"]):
    def running(self, now: datetime) -> "SittingQuerySet":
        """The one that ends first comes first."""
        return self.filter(finished_at=None, deadline__gt=now).order_by("deadline")


class Sitting(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "sittings")
    size = models.PositiveSmallIntegerField()
    extra_time = models.PositiveSmallIntegerField(default=0)  # In percent.
    started_at = models.DateTimeField()
    deadline = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    is_withheld = models.BooleanField(default=False, db_default=False)  # As are its answers.
    # The question on screen, and since when: that is who the time goes to. 0 for the review.
    viewing = models.PositiveSmallIntegerField(default=1)
    viewing_since = models.DateTimeField()

    objects = SittingQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.id)

    def get_absolute_url(self) -> str:
        return reverse("exams:sitting", args=[self.id])

    def is_open(self, now: datetime) -> bool:
        return self.finished_at is None and now < self.deadline

    def attempt(self, number: int) -> str:
        """Names the `Answer` that a question becomes when the sitting ends."""
        return f"exam:{self.id.hex}:{number}"


class Question(models.Model):
    """One item of a sitting, as it was at the start, with what the learner has done to it."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, "questions", db_index=False)
    number = models.PositiveSmallIntegerField()
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, db_index=False)
    language = models.CharField(max_length=2, blank=True)  # In which it was last answered.
    chosen = models.JSONField(default=list)
    struck = models.JSONField(default=list)
    flagged = models.BooleanField(default=False)
    seconds = models.FloatField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["sitting", "number"], name="one_question_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.sitting_id}/{self.number}"

    def exercise(self, language: str = "") -> Exercise:
        return in_language(read_snapshot(self.snapshot_id), language or self.language)

    @property
    def is_incomplete(self) -> bool:
        return 0 < len(self.chosen) < self.exercise().steps[0].count

    @property
    def is_answered(self) -> bool:
        return len(self.chosen) == self.exercise().steps[0].count
