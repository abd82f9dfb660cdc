from typing import Any

from django.dispatch import receiver

from studyapp.accounts.models import Learner
from studyapp.accounts.signals import exporting, merging


@receiver(merging)
def move_runs(guest: Learner, account: Learner, **kwargs: object) -> None:
    guest.lab_runs.update(learner=account)


@receiver(exporting)
def export_runs(learner: Learner, **kwargs: object) -> dict[str, Any]:
    # Without the ids: whoever reads the export could use a run that is still open.
    return {
        "lab_runs": [
            {
                "started_at": run.started_at,
                "requests": list(run.calls.values("challenge", "number", "at", "shape", "reply")),
                "results": list(run.results.values("challenge", "ending", "ran_cut_tool")),
            }
            for run in learner.lab_runs.order_by("started_at")
        ]
    }
