"""Pipe tables, as people type them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from studyapp.catalog.files.document import Line, Section, is_table_rule, joined
from studyapp.catalog.problems import ProblemLog
from studyapp.catalog.text import fold

# A pipe ends a cell unless it is escaped. A pattern that starts with a literal is found sooner.
_PIPE = re.compile(r"\|(?<!\\\|)")


class GridRow(NamedTuple):
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    line: int
    header: tuple[str, ...]
    rows: tuple[GridRow, ...]
    before: str
    after: str
    broken: tuple[GridRow, ...] = ()  # Those with too few or too many cells.

    def position(self, *names: str) -> int | None:
        """Where the column with one of these names is."""
        wanted = {fold(name) for name in names}
        return next((i for i, name in enumerate(self._names) if name in wanted), None)

    @cached_property
    def _names(self) -> list[str]:
        return [fold(name).strip("*_`") for name in self.header]

    def require(self, names: Sequence[str], report: ProblemLog) -> int | None:
        position = self.position(*names)
        if position is None:
            report.error(self.line, _("add the column “{name}” to this table."), name=names[0])
        return position


def read_grid(section: Section, report: ProblemLog) -> Grid | None:
    """The table in `section`, less its broken rows, or None once its absence is reported."""
    lines = section.lines
    rule = next((i for i, line in enumerate(lines) if i and _is_rule(line)), None)
    if rule is None:
        report.error(
            section.line,
            _("a table is missing here: a header row, a row of dashes (|---|---|), then the rows."),
        )
        return None
    head = lines[rule - 1]
    header = _cells(head.text)
    # An editor may leave blank lines between rows; text without a pipe ends the table.
    body = list(takewhile(_continues_table, lines[rule + 1 :]))
    while len(body) > 1 and not body[-2].text and not body[-1].text.lstrip().startswith("|"):
        body.pop()
    width = len(header)
    rows = [GridRow(n, _cells(text, width)) for n, text, _fence in body if text.strip("| \t")]
    broken = tuple(row for row in rows if len(row.cells) != width)
    if len(broken) == len(rows) > 1 and len({len(row.cells) for row in broken}) == 1:
        # The rows agree with each other, so it is the header that is wrong.
        _report_width(head.number, width, len(rows[0].cells), report)
        return None
    for row in broken:
        _report_width(row.line, len(row.cells), width, report)
    end = rule + 1 + len(body)
    if end < len(lines) and lines[end - 1].text and not lines[end].text.startswith("#"):
        _report_width(lines[end].number, 1, width, report)
    else:
        _report_stray_rows(lines[end:], report)
    return Grid(
        head.number,
        header,
        tuple(row for row in rows if len(row.cells) == width),
        before=joined(lines[: rule - 1]),
        after=joined(lines[end:]),
        broken=broken,
    )


def _report_stray_rows(after: Sequence[Line], report: ProblemLog) -> None:
    """Rows below the text that ended the table, unless they make a table of their own."""
    for is_row, run in groupby(after, lambda line: not line.fence and line.text.startswith("|")):
        rows = list(run)
        if is_row and not any(map(_is_rule, rows)):
            message = _("this row is below the end of the table, so it is ignored. Move it up.")
            report.warn(rows[0].number, message)


def _is_rule(line: Line) -> bool:
    return not line.fence and is_table_rule(line.text)


def _continues_table(line: Line) -> bool:
    return not line.fence and (not line.text or bool(_PIPE.search(line.text)))


def _cells(text: str, width: int = 0) -> tuple[str, ...]:
    cells = [cell.strip().replace(r"\|", "|") for cell in _PIPE.split(text)]
    has_outer_pipes = not cells[0]
    if has_outer_pipes:
        del cells[0]
    # Without outer pipes, a final pipe may open an empty last cell.
    if cells and not cells[-1] and (has_outer_pipes or len(cells) != width):
        del cells[-1]
    return tuple(cells)


def _report_width(line: int, found: int, width: int, report: ProblemLog) -> None:
    if found < width:
        message = _("too few cells: {found}, for {width} columns. Add a “|” for each empty cell.")
    else:
        message = _("too many cells: {found}, for {width} columns. Write a pipe in text as “\\|”.")
    report.error(line, message, found=found, width=width)
