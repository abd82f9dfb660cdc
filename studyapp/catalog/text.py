"""Comparing text the way a person reads it."""

import hashlib
import re
import unicodedata

_LAYOUT = re.compile(r"[\s`|]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_TABLE_RULE = re.compile(r"^[\s|:-]+$", re.MULTILINE)
_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "œ": "oe", "æ": "ae"})


def fold(text: str) -> str:
    """`text` without case, accents, typographic quotes or runs of spaces."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_LOOKALIKES))
    return " ".join(_ACCENTS.sub("", decomposed).split())


def as_id(text: str) -> str:
    """An id as someone typed it, perhaps in capitals or backticks."""
    return text.replace("`", "").strip().casefold()


def as_ids(text: str) -> tuple[str, ...]:
    return tuple(id for part in re.split("[,;]", text) if (id := as_id(part)))


def fingerprint(text: str) -> str:
    """A short hash that ignores wrapping, spacing, case and the drawing of tables."""
    substance = _LAYOUT.sub("", _TABLE_RULE.sub("", text)).casefold()
    return hashlib.sha256(substance.encode()).hexdigest()[:10]
