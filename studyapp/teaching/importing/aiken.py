"""Aiken: a question, its lettered options, and a line “ANSWER: B”."""

import re
from string import ascii_uppercase

from django.utils.translation import gettext as _

from . import markup
from .questions import ImportedOption, ImportedQuestion, LeftOut, UnusableQuestion, read_each

_OPTION = re.compile(r"\s*([A-Za-z])(?:\)\s*|\.\s+)(\S.*)")
_KEY = re.compile(r"(?i)\s*(?:answers?|r[ée]ponses?)\s*:\s*(.*)")


def is_aiken(text: str) -> bool:
    lines = text.split("\n")
    keys = sum(bool(_KEY.fullmatch(line)) for line in lines)
    return keys > len(re.findall(r"\{\s*(?:[=~]|[TF]\w*\s*[#}])", text))


def read(text: str) -> list[ImportedQuestion | LeftOut]:
    return read_each(_blocks(text), _question, excerpt=" ".join)


def _blocks(text: str) -> list[tuple[int, list[str]]]:
    """A question ends at its key or, if that is missing, where its options do."""
    blocks: list[tuple[int, list[str]]] = []
    has_ended, in_options = True, False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        is_option, is_key = bool(_OPTION.fullmatch(line)), bool(_KEY.fullmatch(line))
        is_further_key = is_key and bool(blocks)
        leaves_options = in_options and not (is_option or is_key)
        starts = (has_ended and not is_further_key) or leaves_options
        if starts:
            blocks.append((number, []))
        blocks[-1][1].append(line)
        has_ended, in_options = is_key, is_option and not starts
    return blocks


def _question(line: int, lines: list[str]) -> ImportedQuestion:
    keys = [key[1] for each in lines[1:] if (key := _KEY.fullmatch(each))]
    if not keys:
        raise UnusableQuestion(_("It has no key. Add a line “ANSWER: B” after its options."))
    options = [option for each in lines[1:] if (option := _OPTION.fullmatch(each))]
    letters = [option[1].upper() for option in options]
    if letters != list(ascii_uppercase[: len(letters)]):
        raise UnusableQuestion(_("Its options must be lettered A, B, C… in order, one to a line."))
    right = re.findall(r"\w+", re.sub(r"\b(?:AND|ET)\b", "", keys[0].upper()))
    if len(keys) > 1 or not set(right) <= set(letters):
        message = _("Its key, “{key}”, names none of its options.")
        raise UnusableQuestion(message.format(key=" / ".join(keys)))
    stem = "\n".join(lines[: len(lines) - len(options) - 1])
    return ImportedQuestion(
        line,
        markup.from_plain(stem),
        [
            ImportedOption(markup.from_plain(option[2]), option[1].upper() in right)
            for option in options
        ],
    )
