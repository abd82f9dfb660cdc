"""Plain text and HTML, written as Markdown that reads the same."""

import re

from django.utils.translation import gettext as _

from .escaping import escaped
from .questions import UnusableQuestion

LONGEST_TEXT = 64 * 1024

# People put code, bold words and tables in plain text too, and mean them.
_CODE_BLOCK = re.compile(r"(?ms)^ *(```[^`\n]*\n.*?^ *```) *$")
_MEANT = re.compile(r"(```[^`\n]+```|`[^`\n]+`|(?<![\w*])\*\*\w[^*\n]*(?<! )\*\*(?![\w*]))")
_TAGS = (
    "a|b|i|u|s|p|em|strong|code|pre|span|div|font|su[bp]|[ou]l|li|h[1-6]|table|t[rdh]|tbody|thead"
)
_SURELY_HTML = re.compile(rf"(?i)</(?:{_TAGS})>|<br ?/?>|<img\s[^<>]*src")
_NOT_A_TAG = re.compile(rf"(?i)<(?!/?(?:{_TAGS}|br|hr|img|blockquote)(?:\s[^<>]*)?/?>)")
_BARE_PARAGRAPH = re.compile(r"(?:<p>)?([^<&]*)(?:</p>)?")
_MEDIA = re.compile(r"(?i)<(?:img|audio|video|iframe|object|embed|svg)\b|@@PLUGINFILE@@")


def from_plain(text: str) -> str:
    """Each line becomes a paragraph, since the course's Markdown has no line break."""
    _refuse_if_long(text)
    paragraphs: list[str] = []
    for index, piece in enumerate(_CODE_BLOCK.split(text)):
        if index % 2:
            paragraphs.append(piece)
            continue
        for line in filter(None, map(str.strip, piece.split("\n"))):
            spans = _MEANT.split(line)
            line = "".join(span if i % 2 else escaped(span) for i, span in enumerate(spans))
            if line.startswith("|") and paragraphs and paragraphs[-1].startswith("|"):
                paragraphs[-1] += f"\n{line}"
            else:
                paragraphs.append(line)
    return "\n\n".join(paragraphs)


def from_html(markup: str) -> str:
    _refuse_if_long(markup)
    # Most options are one bare paragraph, and parsing HTML is most of an import's time.
    if bare := _BARE_PARAGRAPH.fullmatch(markup):
        return escaped(re.sub(r"[ \t\n]+", " ", bare[1]).strip())
    from .html_converter import CONVERTER  # Slow to import, and seldom needed.

    try:
        return CONVERTER.convert(markup).strip()
    except RecursionError:
        raise UnusableQuestion(_("Its HTML is nested too deeply.")) from None


def is_html(text: str) -> bool:
    return bool(_SURELY_HTML.search(_MEANT.sub("", _CODE_BLOCK.sub("", text))))


def from_mixed(text: str) -> str:
    """Moodle's default format: plain text, in which common tags count and others are words."""
    if not is_html(text):
        return from_plain(text)
    return from_html(re.sub(r"(?<!>)\n", "<br>", _NOT_A_TAG.sub("&lt;", text)))


def has_media(markup: str) -> bool:
    return bool(_MEDIA.search(markup))


def missing_image() -> UnusableQuestion:
    return UnusableQuestion(
        _(
            "It needs an image or a recording that the file doesn’t hold. Import it without, "
            "then add the image in the editor."
        )
    )


def one_line(markdown: str) -> str:
    def as_span(block: re.Match[str]) -> str:
        return "`{}`".format(" ".join(block[1].split("\n")[1:-1]).strip())

    return re.sub(r"\s*\n\s*", " ", _CODE_BLOCK.sub(as_span, markdown)).strip()


def option_text(markdown: str) -> str:
    if any(block.count("\n") > 2 for block in _CODE_BLOCK.findall(markdown)):
        raise UnusableQuestion(_("An option holds several lines of code, and only one would fit."))
    return one_line(markdown)


def _refuse_if_long(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise UnusableQuestion(_("It is longer than 64 KB."))
