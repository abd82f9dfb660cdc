"""Finding a request's body, as JSON or as Python prints it, alone or among other text."""

import ast
import json
import re
import warnings
from dataclasses import dataclass
from typing import Any

from studyapp.diagnose.text import Span

LONGEST_LITERAL = 256 * 1024  # Python's parser takes far more memory than JSON's.

MESSAGES = re.compile(r"""(?<!\\)["']messages["']\s{0,20}:\s{0,20}\[""")
_TOKEN = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|[{}]""")


@dataclass(frozen=True)
class Body:
    span: Span
    fields: dict[str, Any] | None  # None if it can't be parsed.
    is_python: bool = False  # It parses as a Python literal, and not as JSON.


def find_body(paste: str) -> Body | None:
    """The first object with a list of messages."""
    key = MESSAGES.search(paste)
    if not key:
        return None
    opened: list[int] = []
    start, at = None, 0
    while True:
        if not opened:  # Outside braces, an apostrophe is prose or a shell's quote.
            at = paste.find("{", at)
        if at < 0 or not (token := _TOKEN.search(paste, at)):
            break
        at = token.end()
        if start is None and opened and token.start() >= key.start():
            start = opened[-1]
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}" and opened.pop() == start:
            return _parsed(paste[start:at], (start, at))
    return None if start is None else Body((start, len(paste)), None)


def _parsed(text: str, span: Span) -> Body:
    is_python = False
    try:
        fields = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        fields, is_python = _literal(text), True
    if isinstance(fields, dict) and isinstance(fields.get("messages"), list):
        return Body(span, fields, is_python)
    return Body(span, None)


def _literal(text: str) -> object:
    if len(text) > LONGEST_LITERAL:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # A warning would log the paste.
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
