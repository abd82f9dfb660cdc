"""Reading settings from the environment and the data folder."""

import os
import secrets
from functools import cache
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

_FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)


def text(name: str, default: str = "") -> str:
    return os.environ.get(f"STUDYAPP_{name}", "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str, default: bool = False) -> bool:
    value = text(name, str(default))
    if value.lower() not in _FLAGS:
        raise ImproperlyConfigured(f"STUDYAPP_{name} must be 1 or 0, not {value!r}.")
    return _FLAGS[value.lower()]


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"STUDYAPP_{name} must be a whole number, not {value!r}.")
    return int(value)


def folder(name: str, default: Path) -> Path:
    return Path(text(name) or default).expanduser().resolve()


@cache
def secret_key(data_dir: Path) -> str:
    """The key kept in the data folder, made on first use."""
    path = data_dir / "secret-key"
    with FileLock(data_dir / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
