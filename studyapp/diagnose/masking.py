"""Taking keys out of a paste, even those that a terminal wrapped."""

import re

from .text import plain

MASK = "[KEY MASKED]"
SHORTEST_KEY = 12


def _wrapped(*words: str) -> str:
    """A pattern for any of `words`, with a line break anywhere in it."""
    return "(?:" + "|".join("\n?".join(map(re.escape, word)) for word in words) + ")"


_PREFIXES = ("sk-", "sk_live_", "sk_test_", "gsk_", "xai-", "hf_", "ghp_", "github_pat_", "xoxb-")
_CLOUD_PREFIXES = ("AKIA", "ASIA", "ABSK", "AIza", "ya29.", "bedrock-api-key-")
_NAME = _wrapped(
    *("api-key", "api_key", "apikey", "api key", "access_key", "accesskey", "?key", "&key"),
    *("_token", "-token", "authtoken", "accesstoken", "secret", "password"),
)
_QUOTES = r"""[\s\\"']{0,12}"""
_KNOWN_BY_PREFIX = (
    rf"(?:{_wrapped('sk-ant-')}|(?<![A-Za-z0-9]){_wrapped(*_PREFIXES, *_CLOUD_PREFIXES)})"
    r"[\w\n+/=-]+"
)
# A comma introduces a value only if it is quoted, as in a list of header pairs.
_LABEL = (
    rf"(?i:{_wrapped('bearer', ': basic')}\s"
    rf"""|{_NAME}{_QUOTES}(?:[:=,]\s{{0,2}}b?(?=[\\"'])|[:=]))"""
)
_KEY = re.compile(
    rf"({_KNOWN_BY_PREFIX})|{_LABEL}{_QUOTES}(?!(?i:{_wrapped('bearer')}))([\w+/~-][\w\n+/=.~-]*)",
    re.ASCII,
)
# What an ordinary line opens with: words, a dotted or CamelCase name, a status, a date.
_ORDINARY = re.compile(
    r"(?!.{0,80}([A-Za-z])\1\1)"
    r"(?:(?:(?:[A-Z]{1,4}(?=[A-Z]))?[A-Z]?[a-z]{2,14}+(?![a-z])[._/=-]?){1,8}+"
    r"|(?:[A-Z]{3,12}+(?![A-Z])[._=]?){1,4}+|HTTP/[\d.]{1,3}|[2-5]\d\d|\d{4}-\d\d-\d\d(?:T\d\d)?|)"
)


def masked(paste: str) -> str:
    text = plain(paste)
    pieces: list[str] = []
    done = 0
    for match in _KEY.finditer(text.chars):
        group = 1 if match[1] else 2
        lines = match[group].split("\n")
        # After any other label or prefix, ordinary words are the name of a variable.
        kept = 1 if match[0].startswith(("sk-ant-", "Bearer ")) else 0
        # A key that ends with its line must not swallow the start of the next.
        while len(lines) > kept and _ORDINARY.fullmatch(lines[-1]):
            lines.pop()
        if sum(map(len, lines)) >= SHORTEST_KEY:
            start, end = text.span(match.start(group), match.start(group) + len("\n".join(lines)))
            pieces += paste[done:start], MASK
            done = end
    return "".join(pieces) + paste[done:]
