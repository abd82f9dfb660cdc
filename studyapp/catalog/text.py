"""Comparing text the way a person reads it."""

import hashlib
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_TABLE_RULE = re.compile(r"[\s|:-]+")


def straight_quotes(text: str) -> str:
    return text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')


def fold(text: str) -> str:
    """`text` without case, accents, typographic quotes or runs of spaces."""
    text = straight_quotes(text.casefold()).replace("œ", "oe").replace("æ", "ae")
    return " ".join(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).split())


def without(text: str, marks: str) -> str:
    """`text` less its white space and each of the characters in `marks`."""
    for mark in marks:
        text = text.replace(mark, "")
    return "".join(text.split())


def as_id(text: str) -> str:
    """An id as someone typed it, perhaps in capitals or backticks."""
    return text.replace("`", "").strip().casefold()


def as_ids(text: str) -> tuple[str, ...]:
    return tuple(id for part in text.replace(";", ",").split(",") if (id := as_id(part)))


def fingerprint(text: str) -> str:
    """A short hash that ignores wrapping, spacing, case and the drawing of tables."""
    lines = (line for line in text.split("\n") if not _TABLE_RULE.fullmatch(line))
    substance = without("".join(lines), "`|").casefold()
    return hashlib.sha256(substance.encode()).hexdigest()[:10]
