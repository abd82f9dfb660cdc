"""What tells a device that its download is out of date."""

import hashlib
from datetime import datetime
from functools import cache

from django.conf import settings
from django.db.models import Max

from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.progress.schedule import day_of


@cache
def release() -> str:
    """A digest of the program, since its version number doesn't change with every commit."""
    files = [
        *settings.PACKAGE_DIR.rglob("*.py"),
        *settings.PACKAGE_DIR.rglob("*.mo"),
        *(settings.BASE_DIR / "templates").rglob("*.html"),
        *(settings.BASE_DIR / "static").rglob("*.*"),
    ]
    digest = hashlib.sha256(f"{settings.SITE_NAME}:{settings.CONTACT}".encode())
    for path in sorted(files):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def edition(catalog: Catalog) -> str:
    return f"{release()}-{catalog.digest[:12]}"


def study_marks(learner: Learner | None, now: datetime) -> dict[str, str]:
    """`round` changes when the learner starts one, and `progress` with each answer and each day."""
    if learner is None:
        return {"round": "", "progress": ""}
    started = learner.rounds.aggregate(at=Max("started_at"))["at"]
    day = day_of(now, learner.zone)
    return {
        "round": started.isoformat() if started else "",
        "progress": f"{learner.answers.count()}:{day}:{learner.round_size}:{learner.exam_date}",
    }
