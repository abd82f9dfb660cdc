from django.dispatch import receiver

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import exporting


@receiver(exporting)
def export(learner: Learner, **kwargs: object) -> dict[str, object]:
    return {
        "drafts": list(learner.drafts.values("path", "text")),
        "revisions": list(learner.revisions.values("path", "event", "created_at")),
    }
