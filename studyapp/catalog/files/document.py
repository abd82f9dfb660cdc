"""One Markdown file, taken apart into front matter, title and sections, with line numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from studyapp.catalog import LANGUAGES
from studyapp.catalog.files.frontmatter import Value, read_front_matter
from studyapp.catalog.markup.links import resolve_links
from studyapp.catalog.problems import Problem, ProblemLog
from studyapp.catalog.text import fingerprint, fold

# Markdown's link parser takes quadratic time in the length of a paragraph.
LONGEST_PARAGRAPH = 4000
MOST_FILES_CACHED = 16384

ID_PATTERN = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
_FENCE = re.compile(r"(\s*)(`{3,}+(?!.*`)|~{3,})\s*(.*)")
_HEADING = re.compile(r"\s{0,3}(#{1,6})\s+(\S.*)")
_ODD_SPACE = re.compile(r"[^\S\t ]")
_MARKER = re.compile(r"^\s*(?:(?:[-*+>]|\d+\.|\[[\sxX]\])\s+)*")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Line(NamedTuple):
    number: int
    text: str
    fence: int = 0  # The number of the line that opens the code block that this one belongs to.


class Link(NamedTuple):
    line: int
    written: str
    address: str


def joined(lines: Sequence[Line]) -> str:
    return "\n".join([line.text for line in lines]).strip("\n")


def fences(lines: Sequence[Line]) -> list[list[Line]]:
    """The code blocks among `lines`, each with its two fence lines."""
    return [list(block) for start, block in groupby(lines, lambda line: line.fence) if start]


@dataclass(frozen=True)
class Section:
    heading: str
    level: int
    line: int
    lines: tuple[Line, ...]  # Everything under the heading, subsections included.

    @cached_property
    def text(self) -> str:
        return joined(self.lines)

    @property
    def name(self) -> str:
        """The heading as it is compared."""
        return fold(self.heading).strip("*_`: ")

    def split(self) -> tuple["Section", list["Section"]]:
        """The text before the first subsection, and the subsections."""
        groups: list[tuple[str, int, list[Line]]] = [(self.heading, self.line, [])]
        for line in self.lines:
            match = "#" in line.text and not line.fence and _HEADING.fullmatch(line.text)
            if match and len(match[1]) == self.level + 1:
                groups.append((re.sub(r"\s#+$", "", match[2]).strip(), line.number, []))
            else:
                groups[-1][2].append(line)
        lead, *rest = (
            Section(heading, self.level + bool(index), line, tuple(lines))
            for index, (heading, line, lines) in enumerate(groups)
        )
        return lead, rest


@dataclass(frozen=True, eq=False)
class Document:
    path: str  # From the content folder: language/folder/id.md.
    front: Value
    body: Section  # Headed by the title.
    links: tuple[Link, ...]
    fingerprint: str
    problems: tuple[Problem, ...]
    readable: bool = True  # If not, `problems` says why and further checks would only add noise.

    @cached_property
    def id(self) -> str:
        return PurePosixPath(self.path).stem.casefold()

    @property
    def language(self) -> str:
        return self.path.split("/")[0]

    @property
    def folder(self) -> str:
        return self.path.split("/")[1]

    @property
    def title(self) -> str:
        return self.body.heading

    @property
    def is_translation(self) -> bool:
        return "translates" in self.front.fields

    @property
    def stamp(self) -> str:
        """The fingerprint that the original had when this translation was last stamped."""
        return self._stamps[0].strip()

    @property
    def key_stamp(self) -> str:
        """The same, of the original's key and evidence alone. Older stamps lack it."""
        return self._stamps[2].strip()

    @property
    def _stamps(self) -> tuple[str, str, str]:
        return self.front.get("translates").text.partition("@")[2].partition(".")

    def report(self) -> ProblemLog:
        """A report that starts with the problems met while reading."""
        return ProblemLog(self.path, list(self.problems))


def largest_file(path: str) -> int:
    """In bytes. A table gets more room, since it can't be split."""
    return (256 if "/tables/" in path else 64) * 1024


def decode(data: bytes | OSError, report: ProblemLog) -> str | None:
    """The text of a content file with plain line ends, or None once the reason is reported."""
    if isinstance(data, OSError):
        report.error(1, _("the file can’t be read: {cause}."), cause=data.strerror)
        return None
    if len(data) > largest_file(report.path):
        message = _("the file is larger than {size} KB. Shorten or split it.")
        report.error(1, message, size=largest_file(report.path) // 1024)
        return None
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        report.error(line, _("the file is not UTF-8. Save it again with the encoding UTF-8."))
        return None
    text = unicodedata.normalize("NFC", re.sub(r"\r(?:\r?\n)?", "\n", text))
    if control := _CONTROL.search(text):
        report.error(
            text.count("\n", 0, control.start()) + 1,
            _("the file holds a control character. Remove it, and save with the encoding UTF-8."),
        )
        return None
    return text


def read_document(path: str, data: bytes | OSError) -> Document:
    return _reader_of(path)(path, data)


@lru_cache(maxsize=MOST_FILES_CACHED)
def _reader_of(path: str) -> Callable[[str, bytes | OSError], Document]:
    """A few versions of each file are kept, so that the editor's previews don't pile up."""
    return lru_cache(maxsize=3)(_read)


def _read(path: str, data: bytes | OSError) -> Document:
    report = ProblemLog(path)
    text = decode(data, report) or ""
    raw = [line.rstrip() for line in text.split("\n")]
    front, start = _front_matter(raw, report)
    lines = list(_lines(raw, start, report))
    _check_paragraphs(lines, report)
    if report.failed:
        empty = Section("", 1, 1, ())
        return Document(path, front, empty, (), "", tuple(report.problems), readable=False)

    links: list[Link] = []
    body = _titled([_linked(line, path, links) for line in lines], start + 1, report)
    if "translates" in front.fields:
        _check_translates(front.get("translates"), path, report)
    return Document(path, front, body, tuple(links), fingerprint(text), tuple(report.problems))


def _front_matter(raw: list[str], report: ProblemLog) -> tuple[Value, int]:
    """The front matter, and the index of the first line after it."""
    first = next((index for index, line in enumerate(raw) if line), 0)
    if raw[first].strip() != "---":
        return Value(1), 0
    for last in range(first + 1, len(raw)):
        if raw[last].strip() == "---":
            return read_front_matter(raw[first + 1 : last], first + 2, report), last + 1
    report.error(first + 1, _("the front matter is never closed. End it with a line of “---”."))
    return Value(1), len(raw)


def _lines(raw: list[str], start: int, report: ProblemLog) -> Iterator[Line]:
    opened_at, indent, mark = 0, "", ""
    for number, text in enumerate(raw[start:], start + 1):
        fence = _FENCE.fullmatch(text)
        if opened_at and fence and fence[2].startswith(mark) and not fence[3]:
            yield Line(number, indent + mark, opened_at)
            opened_at = 0
        elif opened_at:
            yield Line(number, text, opened_at)
        elif fence:
            opened_at, indent, mark = number, " " * len(fence[1]), fence[2]
            yield Line(number, indent + mark + re.split(r"[^\w+#-]", fence[3])[0], opened_at)
        elif text.isascii():
            yield Line(number, text)
        else:
            # A no-break space after a bullet or a quote mark would hide it from Markdown.
            yield Line(number, _MARKER.sub(lambda marker: _ODD_SPACE.sub(" ", marker[0]), text))
    if opened_at:
        report.error(
            opened_at, _("this code block is never closed. End it with {mark}."), mark=mark
        )


def _check_paragraphs(lines: list[Line], report: ProblemLog) -> None:
    for is_prose, run in groupby(lines, lambda line: bool(line.text and not line.fence)):
        block = list(run)
        is_table = any(is_table_rule(line.text) for line in block[1:2])
        for paragraph in ([[line] for line in block] if is_table else [block]) if is_prose else []:
            if len(joined(paragraph)) > LONGEST_PARAGRAPH:
                report.error(
                    paragraph[0].number,
                    _("this paragraph is longer than 4,000 characters. Split it."),
                )


def is_table_rule(text: str) -> bool:
    """Whether this is the line of dashes under a table's header."""
    return "|" in text and "-" in text and not re.search(r"[^\s|:-]", text)


def _linked(line: Line, path: str, links: list[Link]) -> Line:
    if line.fence or "]" not in line.text:
        return line
    text = resolve_links(line.text, path, lambda *link: links.append(Link(line.number, *link)))
    return line._replace(text=text)


def _titled(lines: list[Line], first_line: int, report: ProblemLog) -> Section:
    before, titles = Section("", 0, first_line, tuple(lines)).split()
    if not titles or before.text:
        line = next((line.number for line in lines if line.text), first_line)
        report.error(line, _("start the text with a title: “# Your title”."))
    if not titles:
        return Section("", 1, first_line, tuple(lines))
    title, *extras = titles
    body = list(title.lines)
    for extra in extras:
        report.error(extra.line, _("a file has one title. Start this heading with “##”."))
        body += [Line(extra.line, f"## {extra.heading}"), *extra.lines]
    return Section(title.heading, 1, title.line, tuple(body))


def _check_translates(value: Value, path: str, report: ProblemLog) -> None:
    others = [language for language in LANGUAGES if not path.startswith(f"{language}/")]
    report.known(value.line, value.text.partition("@")[0].strip(), others, "translates")
