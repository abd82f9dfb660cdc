import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse


class Run(models.Model):
    """One go at the challenges. Its id is its only credential."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "lab_runs", null=True)
    started_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Run of {self.started_at}"

    def get_absolute_url(self) -> str:
        return reverse("lab:run", args=[self.id])


class Call(models.Model):
    """A request to a challenge, and which reply it got."""

    run = models.ForeignKey(Run, models.CASCADE, "calls", db_index=False)
    challenge = models.CharField(max_length=80)
    number = models.PositiveSmallIntegerField()
    at = models.DateTimeField()
    shape = models.JSONField()  # An `attempts.Shape`: hashes and counts, never text.
    step = models.PositiveSmallIntegerField()
    reply = models.CharField(max_length=20)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["run", "challenge", "number"], name="one_call_per_number"
            )
        ]

    def __str__(self) -> str:
        return f"{self.challenge}/{self.number}"


class Result(models.Model):
    """How the learner's function ended, as the starter reports it."""

    run = models.ForeignKey(Run, models.CASCADE, "results", db_index=False)
    challenge = models.CharField(max_length=80)
    ending = models.CharField(max_length=20)  # An `attempts.Ending`.
    ran_cut_tool = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "challenge"], name="one_result_per_challenge")
        ]

    def __str__(self) -> str:
        return f"{self.challenge}: {self.ending}"
