"""Finding an item's deciding detail in its text, however either is wrapped or marked up."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from studyapp.catalog.text import straight_quotes, without

_TAG = re.compile(r"(<[^>]*>)")
_LINK = re.compile(r"\[([^\[\]]*)\]\(/[^()]*\)")


def _comparable(text: str) -> str:
    return straight_quotes(without(text, "`*\\")).casefold()


def contains(markdown: str, cue: str) -> bool:
    wanted = _comparable(cue)
    return bool(wanted) and wanted in _searchable(markdown)


@lru_cache(maxsize=1)
def _searchable(markdown: str) -> str:
    return _comparable(_LINK.sub(r"\1", markdown))


def highlight(markup: str, cues: Iterable[str]) -> str:
    """Sanitised HTML with each cue inside <mark>, even where it spans several elements."""
    pieces = _TAG.split(markup)
    texts = {index: html.unescape(pieces[index]) for index in range(0, len(pieces), 2)}
    whole = "".join(texts.values())
    origins = [offset for offset, char in enumerate(whole) for _ in _comparable(char)]
    haystack = "".join(map(_comparable, whole))
    marked: set[int] = set()
    for cue in filter(None, map(_comparable, cues)):
        for match in re.finditer(re.escape(cue), haystack):
            marked.update(range(origins[match.start()], origins[match.end() - 1] + 1))

    start = 0
    for index, text in texts.items():
        runs = groupby(enumerate(text, start), lambda pair: pair[0] in marked)
        pieces[index] = "".join(_wrap("".join(c for _, c in run), on) for on, run in runs)
        start += len(text)
    return "".join(pieces)


def _wrap(text: str, marked: bool) -> str:
    escaped = html.escape(text, quote=False)
    return f"<mark>{escaped}</mark>" if marked and text.strip("\n") else escaped
