from django.contrib.auth.models import AbstractUser
from django.db import models


class Learner(AbstractUser):
    """Anyone who has stored something. A guest is known by a cookie, and has no password."""

    # A hash of the cookie, so that the database holds nothing that signs anyone in.
    guest_key = models.CharField(max_length=64, unique=True, null=True, editable=False)  # noqa: DJ001
    is_instructor = models.BooleanField(default=False)

    @property
    def is_guest(self) -> bool:
        return self.guest_key is not None
