from django.db import models


class Allowance(models.Model):
    """How often one network address did one thing in the current hour."""

    key = models.CharField(primary_key=True, max_length=64)  # A keyed hash, never the address.
    resets_at = models.DateTimeField()
    used = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.key
