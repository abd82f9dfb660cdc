"""A learner's data as a whole: merging a guest into an account, and exporting."""

from typing import Any, cast

from django.db import transaction
from django.http import HttpRequest

from . import signals
from .guests import forget_guest, guest_of, learner_of
from .models import Learner

_PREFERENCES = ("time_zone", "exam_date", "round_size")


def adopt_guest(request: HttpRequest, user: Learner, **kwargs: object) -> None:
    """Runs at every sign-in, the one that follows a sign-up included."""
    if guest := guest_of(request):
        merge(guest, user)
        forget_guest(request)


@transaction.atomic
def merge(guest: Learner, account: Learner) -> None:
    # Locked, so that an answer being stored for the guest is either moved or refused, not lost.
    if not Learner.objects.select_for_update().filter(pk=guest.pk).first():
        return
    for name in _PREFERENCES:
        if getattr(account, name) == getattr(Learner(), name):
            setattr(account, name, getattr(guest, name))
    account.save(update_fields=_PREFERENCES)
    signals.merging.send(Learner, guest=guest, account=account)
    guest.delete()
    signals.merged.send(Learner, account=account)


def caught_up_learner(request: HttpRequest) -> Learner | None:
    """As `learner_of`, for a page that shows what the learner has done so far."""
    if learner := learner_of(request):
        signals.catching_up.send(Learner, learner=learner)
    return learner


def export(learner: Learner) -> dict[str, Any]:
    fields = ("username", "email", "date_joined", "last_login", "is_instructor", *_PREFERENCES)
    data: dict[str, Any] = {
        "format": 1,
        "account": {name: getattr(learner, name) for name in fields},
    }
    for _receiver, part in signals.exporting.send(Learner, learner=learner):
        data |= cast(dict[str, Any], part)
    return data
