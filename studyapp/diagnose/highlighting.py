"""A paste as HTML."""

from collections.abc import Iterable

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from .text import Span

WHOLE_UP_TO = 1200  # Characters between two marks. Of more, only both ends are shown.


def highlighted(paste: str, spans: Iterable[Span]) -> SafeString:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += _abridged(paste[done:start]), format_html("<mark>{}</mark>", paste[start:end])
        done = end
    # With nothing marked, any part of it may be the one that matters.
    pieces.append(_abridged(paste[done:]) if done else escape(paste))
    code = mark_safe("".join(pieces))
    return format_html('<pre class="paste" tabindex="0"><code>{}</code></pre>', code)


def _abridged(text: str) -> str:
    end = WHOLE_UP_TO // 4
    return escape(text if len(text) <= WHOLE_UP_TO else f"{text[:end]}\n[…]\n{text[-end:]}")
