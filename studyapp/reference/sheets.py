"""A table laid out for a page: every cell as HTML, with its links."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from studyapp.catalog.catalog import Catalog
from studyapp.catalog.tables.rows import Prose, Row, Table
from studyapp.catalog.tables.schema import PROVENANCE, Column, ColumnType
from studyapp.server.templatetags.pages import cell, inline, row_label, row_url

DRILLS_LINKED = 6  # The rest are one link away.
LONG_TABLE = 100  # Rows. With more, all the drills are one link away, to keep the page light.
LONG_IDENTIFIER = 24
_NOT_IN_LESSONS = ("lesson", "topic", "trap", "see")
_KEYWORDS = {
    "yes": _("Yes"),
    "no": _("No"),
    "depends": _("It depends"),
    "changed": _("Changed since"),
    "wrong": _("Oversimplified or wrong"),
}


@dataclass(frozen=True)
class Cell:
    header: str
    style: str
    html: str


@dataclass(frozen=True)
class LaidOutRow:
    row: Row
    heading: str
    cells: list[Cell]
    sources: str
    differences: list[Row]
    drills: list[tuple[str, str]]  # Id and caption.
    drill_count: int


@dataclass(frozen=True)
class TableLayout:
    id: str
    prose: Prose
    first_header: str
    headers: list[str]
    rows: list[LaidOutRow]


def excerpt(catalog: Catalog, table: Table, language: str, row_ids: Sequence[str]) -> TableLayout:
    """For a lesson: the rows that it names, or else all, without the columns that lead away."""
    rows = {id: table.rows[id] for id in row_ids or table.rows if id in table.rows}
    keys = [column.key for column in table.columns if column.key not in _NOT_IN_LESSONS]
    return sheet(catalog, replace(table, rows=rows), language, keys)


def sheet(catalog: Catalog, table: Table, language: str, only: Collection[str] = ()) -> TableLayout:
    """`only` names the columns to keep."""
    prose = table.prose_in(language)
    # Where a column names the rows, it heads them; elsewhere the id does.
    naming = next(iter(table.rows.values())).label_key if table.rows else ""
    if table.id == "misconceptions":
        naming = "in-short"
    columns = [
        column
        for column in table.columns
        if column not in PROVENANCE and column.key != naming and (not only or column.key in only)
    ]
    linked = 0 if len(table.rows) > LONG_TABLE else DRILLS_LINKED
    rows = []
    for row in table.rows.values():
        cells = [
            Cell(prose.headers[c.key], c.holds.name.lower(), _html(catalog, row, c, language))
            for c in columns
        ]
        if table.id == "classes" and not only:
            recoveries = catalog.tables.where("recoveries", "class", row.id)
            cells.append(Cell(str(_("Recoveries")), "rows", _links(recoveries)))
        items = catalog.items_by_row.get(row.ref, ())
        rows.append(
            LaidOutRow(
                row,
                heading=_breakable(inline(headline(row, language))),
                cells=cells,
                sources=_html(catalog, row, PROVENANCE[0], language),
                differences=catalog.tables.where("differences", "see", row.ref),
                drills=[(item.id, item.caption(language)) for item in items[:linked]],
                drill_count=len(items),
            )
        )
    headers = [cell.header for cell in rows[0].cells] if rows else []
    return TableLayout(
        table.id, prose, prose.headers.get(naming) or _id_header(table), headers, rows
    )


def headline(row: Row, language: str) -> str:
    """The row's label, unless that is a false claim, which must never stand alone in bold."""
    if row.table == "misconceptions":
        return row.words("in-short", language)
    if row.table == "differences":
        return gettext("Said elsewhere: “{claim}”").format(claim=row.label(language))
    return row.label(language)


def _id_header(table: Table) -> str:
    names = {
        "statuses": _("Status"),
        "stop-reasons": _("Stop reason"),
        "tool-errors": _("Category"),
        "near-misses": _("Near miss"),
    }
    return str(names.get(table.id, _("Id")))


def _html(catalog: Catalog, row: Row, column: Column, language: str) -> str:
    value = row.value(column.key)
    if not value:
        return ""
    match column.holds:
        case ColumnType.WORDS:
            return _breakable(cell(row, column.key))
        case ColumnType.CODE:
            return _breakable(format_html("<code>{}</code>", value))
        case ColumnType.LESSON:
            if value not in catalog.lessons:
                return ""
            title = inline(catalog.lessons[value].text_in(language).title)
            url = reverse("reference:lesson", args=[value])
            return format_html('<a href="{}">{}</a>', url, title)
        case ColumnType.KEYWORD:
            return format_html('<span class="keyword {}">{}</span>', value, _KEYWORDS[value])
        case ColumnType.ROW | ColumnType.ROWS | ColumnType.FACTS:
            targets = (catalog.tables.target(column, id) for id in row.values(column.key))
            return _links(filter(None, targets))
    return inline(value)


def _links(rows: Iterable[Row]) -> SafeString:
    links = ((row_url(row.ref), _breakable(row_label(row))) for row in rows)
    return format_html_join(" · ", '<a href="{}">{}</a>', links)


def _breakable(markup: SafeString) -> SafeString:
    """Let long identifiers wrap, so that wide tables fit."""

    def wrap(match: re.Match[str]) -> str:
        return (
            f'<code class="long">{match[1]}</code>' if len(match[1]) > LONG_IDENTIFIER else match[0]
        )

    return mark_safe(re.sub(r"<code>([^<]*)</code>", wrap, markup))
