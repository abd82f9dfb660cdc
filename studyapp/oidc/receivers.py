from typing import Any

from django.dispatch import receiver

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import exporting


@receiver(exporting)
def export_identities(learner: Learner, **kwargs: object) -> dict[str, Any]:
    return {"oidc_identities": list(learner.oidc_identities.values("issuer", "subject"))}
