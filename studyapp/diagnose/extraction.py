"""Finding phrases and conditions in a paste. What they mean is the signals table's business."""

import re
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from itertools import islice

from studyapp.catalog.signals import condition, letters

from .text import Span, plain

MOST_SPANS = 3  # For one term: a log may repeat it thousands of times.
LONG_WAIT = 600  # Seconds. No limit by the minute asks for as much.
SHORTEST_MESSAGE = 24  # Characters. Fewer, at the end of a paste, are a message cut short.

_LAYOUT = re.compile(r"[\s\"'`\\“”‘’*]+")
_PUNCTUATION = re.compile(r"[\W_]+")

# These read text without spaces, quotes or capitals, which is the same however it was wrapped.
_REASONS = "|".join(letters(s.phrase.lower()) for s in HTTPStatus if s >= HTTPStatus.BAD_REQUEST)
_STATUS_AFTER_LABEL = re.compile(
    r"(?:status(?:[_-]?code)?(?:of|was)?|http(?:/(?:1\.[01]|2\.0|2))?|code|error|exception"
    r"|response(?=\[)|returned|failed(?:with)?|rejected)(?!==)[:=(\[-]{0,2}([2-5]\d\d)"
    r"(?![.,:]\d|ms\b|tokens|bytes|chars|items|rows|results|records|times|seconds)"
)
_STATUS_BEFORE_BODY = re.compile(
    rf"([45]\d\d)(?=[:,(-]{{0,2}}(?:{_REASONS}|gatewaytime-out|overloaded|payloadtoolarge"
    r"|statuscode|clienterror|servererror|<!doctype|<html|\[?\{(?:type:error|error:|message:)))"
)
_STOP = re.compile(
    r"(?:stop|finish)[_-]?reason(?:[:=(]:?|was|is)?(?:\{unified:|<?(?:stop|finish)reason\.)?"
    r"([a-z][a-z_-]{2,40})"
)
_WAIT = re.compile(r"(?:retry[_-]?after|retryingin|tryagainin)[:=,\[]{0,2}(\d{1,9})(ms|h|min)?")
_SECONDS = {"ms": 0.001, "min": 60, "h": 3600}
_ERROR_TYPE = re.compile(r"(?:invalid_request|rate_limit)_error")
_FLAGS = {
    ("message", "field"): re.compile(
        r"(?:messages|tools|system)\.\d{1,4}(?::|\.(?:content|role|custom|name))"
    ),
    ("content", "empty"): re.compile(r"content[:=]\[\]"),
    ("tool", "error"): re.compile(r"is_?error[:=]true|<tool_use_error"),
    ("tool", "empty"): re.compile(
        r"tool_use_id[:=][\w-]{1,60},content[:=](?:\[\]|\{\}|null|none)?[,})]"
    ),
    ("retries", "shown"): re.compile(
        r"attempt(?:[2-9]|1\d)(?:/|of)\d{1,2}|after\d{1,2}(?:attempts|retries)"
        r"|maxretries:[1-9]|retried:?[1-9]times|retry-count:[1-9]"
    ),
}


class Evidence:
    """Answers, for one paste, where a term of the signals table is met."""

    def __init__(self, paste: str) -> None:
        self._paste = paste
        self._tight = plain(paste).sub(_LAYOUT).lower()
        self._letters = self._tight.sub(_PUNCTUATION)
        self._conditions: dict[tuple[str, str], list[Span]] = defaultdict(list)
        for name, value, span in self._extract():
            self._conditions[name, value].append(span)

    def find(self, term: str) -> list[Span]:
        if found := condition(term):
            return self._conditions.get(found, [])[:MOST_SPANS]
        return list(islice(self._occurrences(letters(term)), MOST_SPANS))

    def values(self, name: str) -> list[str]:
        return [value for found, value in self._conditions if found == name]

    def _occurrences(self, phrase: str) -> Iterator[Span]:
        at = -1
        while (at := self._letters.chars.find(phrase, at + 1)) >= 0:
            span = self._letters.span(at, at + len(phrase))
            if self._starts_word(at) and self._is_edge(span[1]):
                yield span

    def _starts_word(self, at: int) -> bool:
        origins = self._letters.origins
        return at == 0 or origins[at] - origins[at - 1] > 1 or self._is_edge(origins[at])

    def _is_edge(self, offset: int) -> bool:
        """Whether a word, a number or a part of a CamelCase name starts or ends at `offset`."""
        if offset in (0, len(self._paste)):
            return True
        before, after = self._paste[offset - 1], self._paste[offset]
        if not (before.isalnum() and after.isalnum()) or not after.isascii():
            return True
        starts_name = before.islower() or self._paste[offset + 1 : offset + 2].islower()
        return before.isdigit() != after.isdigit() or (after.isupper() and starts_name)

    def _follows_gap(self, at: int) -> bool:
        origins = self._tight.origins
        return at in (0, len(origins)) or origins[at] - origins[at - 1] > 1

    def _extract(self) -> Iterator[tuple[str, str, Span]]:
        tight = self._tight
        labels = [match.span() for match in _ERROR_TYPE.finditer(tight.chars)]
        for match in self._statuses():
            labels.append(match.span())
            yield "status", match[1], tight.span(*match.span())
            yield "status", f"{match[1][0]}xx", tight.span(*match.span())
        if labels and self._is_unexplained(*min(labels)) and self._is_unexplained(*max(labels)):
            yield "message", "missing", tight.span(*max(labels))
        for match in _STOP.finditer(tight.chars):
            # The value has run into the words after it: offer it up to each gap.
            for end in range(match.start(1) + 1, match.end() + 1):
                if end == match.end() or self._follows_gap(end):
                    value = tight.chars[match.start(1) : end].replace("-", "_")
                    yield "stop", value, tight.span(match.start(), end)
        for match in _WAIT.finditer(tight.chars):
            is_long = int(match[1]) * _SECONDS.get(match[2], 1) >= LONG_WAIT
            yield "wait", "long" if is_long else "short", tight.span(*match.span())
        for (name, value), pattern in _FLAGS.items():
            for match in pattern.finditer(tight.chars):
                yield name, value, tight.span(*match.span())

    def _is_unexplained(self, start: int, end: int) -> bool:
        """Whether the paste ends before this status or error type has given its reason."""
        before, rest = self._tight.chars[:start], self._tight.chars[end:]
        # The reason may come first, as in the Python SDK's "reason (path: …, type: …)".
        if (before.endswith(",type:") and rest.startswith(")")) or "message:" in before.rpartition(
            "}"
        )[2]:
            return False
        if "{" in rest[:3] or rest.startswith(",message:"):
            return "}" not in rest and len(rest.partition("message:")[2]) < SHORTEST_MESSAGE
        return len(rest) < SHORTEST_MESSAGE

    def _statuses(self) -> Iterator[re.Match[str]]:
        """Three digits that stand alone, next to something that makes them a status."""
        chars = self._tight.chars
        for pattern in (_STATUS_AFTER_LABEL, _STATUS_BEFORE_BODY):
            for match in pattern.finditer(chars):
                start, end = match.span()
                opens = self._follows_gap(start) or self._is_edge(self._tight.origins[start])
                closes = self._follows_gap(end) or not chars[end].isalnum()
                if opens and closes:
                    yield match
