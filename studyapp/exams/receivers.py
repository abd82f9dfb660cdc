from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import catching_up, exporting, merging

from .sittings import finish_overdue


@receiver(catching_up)
def finish_sittings(learner: Learner, **kwargs: object) -> None:
    finish_overdue(learner.sittings.all(), timezone.now())


@receiver(merging)
def move_sittings(guest: Learner, account: Learner, **kwargs: object) -> None:
    guest.sittings.update(learner=account)


@receiver(exporting)
def export_sittings(learner: Learner, **kwargs: object) -> dict[str, Any]:
    of_sitting = ("id", "extra_time", "started_at", "deadline", "finished_at")
    of_question = ("number", "chosen", "struck", "flagged", "seconds")
    return {
        "sittings": [
            {name: getattr(sitting, name) for name in of_sitting}
            | {"questions": list(sitting.questions.values(*of_question))}
            for sitting in learner.sittings.order_by("started_at")
        ]
    }
