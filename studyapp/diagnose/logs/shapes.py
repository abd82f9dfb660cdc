"""Diagnosing each shape of entry once, since a log repeats a few of them with other ids."""

import re
import string
from functools import lru_cache
from http import HTTPStatus

from studyapp.catalog.tables.diagnosis_rules import letters
from studyapp.catalog.tables.rows import Tables
from studyapp.diagnose.extraction import LONG_WAIT
from studyapp.diagnose.finding import Finding, diagnose
from studyapp.diagnose.rules import rules_of

MOST_REMEMBERED = 5000
# A diagnosis costs some hundred times what skimming does. In characters diagnosed:
FIRST_ALLOWANCE = 200_000
SHARE_DIAGNOSED = 0.003  # Of what has been skimmed, on top of the first allowance.
OVERHEAD = 300  # Of one diagnosis, however short.

_WORD_BYTES = (string.ascii_lowercase + string.digits).encode()
_TO_WORDS = bytes(byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in range(256))
_STATUSES = {b"%d" % code for code in (*range(400, 410), 413, 422, 429, *range(500, 505))}
_STATUSES |= {b"%d" % code for code in range(520, 530)}
# Without one of these, or "error" or "exception" in a word, an entry reports no failure.
_CUES = frozenset(
    b"err warn warning fatal critical fail failed failure refusal refused denied invalid rejected "
    b"limit limited quota credit overloaded throttled timeout timed expired exceeded exceed too "
    b"truncated reset econnreset length unexpected pause filter".split()
).union(_STATUSES)
_CUT = re.compile(rb"reason\W{1,6}max_?tokens|stop\W{1,6}max_tokens")
_NAMES = (b"error", b"exception", b"timeout", b"reason", b"code", b"tokens")
_WAIT = re.compile(rb"(?:after|again in|wait|delay)\D{1,4}(\d{1,9}) ?([a-z]?)")


class Diagnoser:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._vocabulary = _vocabulary(tables)
        self._by_shape: dict[int, Finding] = {}
        self._by_outline: dict[int, Finding] = {}
        self._allowance: float = FIRST_ALLOWANCE
        self.estimated = 0  # Entries that were given the finding of one with the same outline.
        self.unread = 0  # Entries for which there was no such finding.

    def finding(self, entry: str) -> Finding | None:
        """None for an entry with no sign of a failure. The spans are another entry's."""
        self._allowance += len(entry) * SHARE_DIAGNOSED
        text = entry.lower().encode(errors="replace")
        words = text.translate(_TO_WORDS).split()
        if not _may_report_a_failure(text, words):
            return None
        telling = tuple(filter(self._vocabulary.__contains__, words))
        names = [word for word in words if len(word) > 8 and word.endswith(_NAMES)]
        # The same three digits may be a status in one entry and a duration in the next.
        labels = [words[words.index(code) - 1] for code in _STATUSES.intersection(telling)]
        waits = _WAIT.findall(text) if b"429" in telling or b"rate" in telling else ()
        is_long = [(int(length) >= LONG_WAIT, unit) for length, unit in waits]
        shape = hash((telling, *names, *filter(bytes.isalpha, labels), *is_long))
        if finding := self._by_shape.get(shape):
            return finding

        outline = hash((_CUES.intersection(telling), *names))
        finding = self._by_outline.get(outline)
        # A new outline may be a new kind of failure, so it can overdraw.
        if self._allowance < (0 if finding else -FIRST_ALLOWANCE):
            self.estimated += finding is not None
            self.unread += finding is None
            return finding
        self._allowance -= len(entry) + OVERHEAD
        if len(self._by_shape) >= MOST_REMEMBERED:
            self._by_shape.clear()
            self._by_outline.clear()
        finding = self._by_shape[shape] = self._by_outline[outline] = diagnose(entry, self._tables)
        return finding


def _may_report_a_failure(text: bytes, words: list[bytes]) -> bool:
    if b"error" in text or b"exception" in text or not _CUES.isdisjoint(words):
        return True
    return b"max" in text and bool(_CUT.search(text))


@lru_cache(maxsize=2)
def _vocabulary(tables: Tables) -> frozenset[bytes]:
    """The words that a rule could turn on. Figures are left out, statuses apart."""
    phrases = [status.phrase.lower() for status in HTTPStatus] + ["true false code reason finish"]
    for rule in rules_of(tables, "signals") + rules_of(tables, "known-errors"):
        phrases += rule.when + rule.also_needs + rule.unless + list(rule.openings)
    phrases += [letters(phrase) for phrase in phrases]
    words = " ".join(phrases).encode().translate(_TO_WORDS).split()
    return frozenset(word for word in words if len(word) > 1 and not word.isdigit()) | _CUES
