"""Finding phrases and conditions in a paste. What they mean is the signals table's business."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from itertools import islice

from studyapp.catalog.tables.diagnosis_rules import condition, groups, letters, openings

from .text import Span, plain
from .wrappers import explained_rejections, unrelated_labels

MOST_SPANS = 3  # For one term: a log may repeat it thousands of times.
MOST_TRIED = 200  # Places of one phrase at which to look for its neighbours.
NEAR = 30  # Letters and digits, or some six words. Unlike a line, wrapping leaves it the same.
LONG_WAIT = 600  # Seconds. No limit by the minute asks for as much.
SHORTEST_MESSAGE = 24  # Characters. Fewer, at the end of a paste, are a message cut short.

_LAYOUT = re.compile(r"[\s\"'`\\“”‘’*]+")
_PUNCTUATION = re.compile(r"[\W_]+")

# These read text without spaces, quotes or capitals, which is the same however it was wrapped.
_CODES = {letters(s.phrase.lower()): str(s) for s in HTTPStatus if s >= HTTPStatus.BAD_REQUEST}
_REASONS = "|".join(_CODES)
_STATUS_BY_NAME = re.compile(rf"status(?:_?code)?[:=.(]{{0,2}}({_REASONS})")
_STATUS_AFTER_LABEL = re.compile(
    r"(?:status(?:[_-]?code)?(?:of|was|is)?|http(?:/(?:1\.[01]|2\.0|2))?|code|error|exception"
    r"|response(?=[\[:(])|(?:returned|received|got|responded|failed)(?:with)?(?:an?)?|rejected"
    r"|^(?=[45])|indicatesuccess|anthropic|claude|api|upstream)(?!==)[:=(\[-]{0,2}([2-5]\d\d)"
    r"(?![.,:]\d|ms\b|tokens|bytes|chars|items|rows|results|records|times|seconds)"
)
_STATUS_BEFORE_BODY = re.compile(
    rf"([45]\d\d)(?=[:,(-]{{0,2}}(?:{_REASONS}|gatewaytime-out|overloaded|payloadtoolarge"
    r"|https?://|statuscode|error|clienterror|servererror|<!doctype|<html|\[?\{(?:type:error|error:|message:)))"
)
# The HTTP status that Google gives each gRPC code.
_GRPC_CODES = {
    "invalidargument": "400",
    "failedprecondition": "400",
    "unauthenticated": "401",
    "permissiondenied": "403",
    "notfound": "404",
    "internal": "500",
    "unavailable": "503",
    "deadlineexceeded": "504",
}
_GRPC_CODE = re.compile(rf"(?:status|code|error\d\d?|apicoreexceptions)({'|'.join(_GRPC_CODES)})")
_STOP = re.compile(
    r"(?:(?:stop|finish)[_-]?reason(?:[:=(]:?|was|is|of)?|(?:stop|finish)=)"
    r"(?:\{unified:|some\(|<?(?:stop|finish)reason(?:\.|::))?"
    r"([a-z][a-z_-]{2,40})"
)
# What the server asks for. A client's "retrying in" or total delay says nothing about the limit.
_WAIT = re.compile(
    r"(?:(?<!total)retry[_-]?(?:after(?![_-]?ms)|delay)|(?:retry|tryagain|resets?)(?:in|after)|wait)"
    r"[:=,\[~]{0,2}(\d{1,9})(?:\.\d{1,9})?(ms|min|m(?=\d)|h(?=our|r|\d|\b)|day)?"
)
_SECONDS = {"ms": 0.001, "min": 60, "m": 60, "h": 3600, "day": 86400}
_ERROR_TYPE = re.compile(r"(?:invalid_request|rate_limit)_error")
_ABOUT_A_TOOL = re.compile(r"tool(?!o|arge)|content|mcp")  # Not "too low" with its space gone.
_FLAGS = {
    ("message", "field"): re.compile(
        r"(?:messages|tools|system)"
        r"(?:\.\d{1,4}(?::|\.[a-z](?:[\w.]{0,200}+(?=:))?)|\[\d{1,4}\]\.[a-z_]{1,20}:)"
    ),
    # All that the API says of an unknown model. Wrappers pass it on without the 404.
    ("message", "model"): re.compile(
        r"(?:^|(?:error|exception|message|anthropic|provider|failed)\)?[:-])"
        r"model:(?:anthropic[/.])?claude[\w.@-]{0,40}(?:\d|latest)(?=\.?$|\}|,type:|,code:)"
    ),
    ("message", "nested"): re.compile(
        r"message:[^{}]{0,200}+\{[^}]{0,200}type:invalid_request_error,message:[^}]{24}"
    ),
    ("content", "empty"): re.compile(r"content[:=](?:\[\]|,)"),
    # An agent's final result has an is_error too, followed by fields that a tool's lacks.
    ("tool", "error"): re.compile(
        r"is_?error[:=]true(?!.{0,80}(?:num_turns|duration_ms|api_error_status|,result[:=]))"
        r"|<tool_use_error|_tool_result_error"
    ),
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
            self._conditions[name, letters(value)].append(span)
        self._phrases: dict[str, list[Span]] = {}

    def holds_any(self, phrases: Iterable[str]) -> bool:
        """A quick test, on phrases that are already reduced to their letters."""
        return any(map(self._letters.chars.__contains__, phrases))

    def find_all(self, terms: Iterable[str]) -> list[Span]:
        possible = (term for term in terms if self.holds_any(openings(term)))
        return [span for term in possible for span in self._find(term)]

    def _find(self, term: str) -> list[Span]:
        """Places of the term's first group that have one of each other group near them."""
        first, *others = groups(term)
        places = [[span] for span in self._places(first)]
        for group in others:
            spans = self._places(group) if places else []
            places = [[*met, near] for met in places if (near := self._near(met[0], spans))]
        return [span for met in places[:MOST_SPANS] for span in met]

    def values(self, name: str) -> list[str]:
        return [value for found, value in self._conditions if found == name]

    def _places(self, choices: list[str]) -> list[Span]:
        spans: list[Span] = []
        for choice in choices:
            if found := condition(choice):
                spans += self._conditions.get((found[0], letters(found[1])), [])[:MOST_TRIED]
                continue
            if choice not in self._phrases:
                self._phrases[choice] = list(islice(self._occurrences(letters(choice)), MOST_TRIED))
            spans += self._phrases[choice]
        return sorted(spans)

    def _near(self, span: Span, others: list[Span]) -> Span | None:
        """The closest of the sorted `others` after or before `span`, if it is close enough."""
        origins = self._letters.origins
        after, before = bisect_left(others, (span[1], 0)), bisect_left(others, (span[0], 0))
        for other in others[after : after + 1] + others[:before][-1:]:
            (_, end), (start, _) = sorted((span, other))
            if 0 <= bisect_left(origins, start) - bisect_left(origins, end) <= NEAR:
                return other
        return None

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
            status = _CODES.get(match[1], match[1])
            yield "status", status, tight.span(*match.span())
            yield "status", f"{status[0]}xx", tight.span(*match.span())
        if labels and self._is_unexplained(*min(labels)) and self._is_unexplained(*max(labels)):
            yield "message", "missing", tight.span(*max(labels))
        for match in explained_rejections(tight.chars):
            yield "message", "rejection", tight.span(*match.span())
        for match in unrelated_labels(tight.chars):
            yield "message", "unrelated", tight.span(*match.span())
        for status, span in self._grpc_statuses():
            yield "status", status, span
            yield "status", f"{status[0]}xx", span
        for match in _STOP.finditer(tight.chars):
            # The value has run into the words after it: offer it up to each gap.
            for end in range(match.start(1) + 1, match.end() + 1):
                if end == match.end() or self._follows_gap(end):
                    value = tight.chars[match.start(1) : end]
                    yield "stop", value, tight.span(match.start(), end)
        for match in _WAIT.finditer(tight.chars):
            is_long = int(match[1]) * _SECONDS.get(match[2], 1) >= LONG_WAIT
            yield "wait", "long" if is_long else "short", tight.span(*match.span())
        for (name, value), pattern in _FLAGS.items():
            if name == "tool" and not _ABOUT_A_TOOL.search(tight.chars):
                continue  # Logs flag all sorts of things as errors.
            for match in pattern.finditer(tight.chars):
                yield name, value, tight.span(*match.span())

    def _grpc_statuses(self) -> Iterator[tuple[str, Span]]:
        """A labelled code, with its capital: in lower case it is prose, or a tool's own code."""
        for match in _GRPC_CODE.finditer(self._letters.chars):
            span = self._letters.span(*match.span())
            name = self._paste[slice(*self._letters.span(*match.span(1)))]
            is_code = name[0].isupper()
            is_product = self._letters.chars.endswith(("claude", "vs"), 0, match.start())
            stands_alone = self._starts_word(match.start()) and self._is_edge(span[1])
            if is_code and stands_alone and not is_product:
                yield _GRPC_CODES[match[1]], span

    def _is_unexplained(self, start: int, end: int) -> bool:
        """Whether the paste ends before this status or error type has given its reason."""
        before, rest = self._tight.chars[:start], self._tight.chars[end:]
        # The reason may come first, as in the Python SDK's "reason (path: …, type: …)".
        ends_an_aside = before.endswith(",type:") and rest.startswith(")")
        follows_message = "message:" in before.rpartition("}")[2]
        if ends_an_aside or follows_message:
            return False
        if "{" in rest[:3] or rest.startswith(",message:"):
            return "}" not in rest and len(rest.partition("message:")[2]) < SHORTEST_MESSAGE
        return len(rest) < SHORTEST_MESSAGE

    def _statuses(self) -> Iterator[re.Match[str]]:
        """Three digits or a reason that stand alone, next to what makes them a status."""
        chars = self._tight.chars
        for pattern in (_STATUS_AFTER_LABEL, _STATUS_BEFORE_BODY, _STATUS_BY_NAME):
            for match in pattern.finditer(chars):
                start, end = match.span()
                opens = self._follows_gap(start) or self._is_edge(self._tight.origins[start])
                closes = self._follows_gap(end) or not chars[end].isalnum()
                if opens and closes:
                    yield match
