import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    """Puts a hash of the file in its address, so that browsers may keep it for good."""

    def url(self, name: str | None) -> str:
        return f"{super().url(name)}?v={_version(name)}" if name else super().url(name)


@cache
def _version(name: str) -> str:
    path = finders.find(name)
    if not path:
        raise FileNotFoundError(f"No static file is named {name}.")
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:8]
