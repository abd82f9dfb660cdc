"""A cohort's results as CSV, in the conventions of the active language."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime, tzinfo

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from studyapp.catalog.catalog import Catalog
from studyapp.progress.profiles import summaries_of
from studyapp.progress.summary import Summary, Tally
from studyapp.server.language import page_language

from .models import Cohort
from .standings import standings

Cell = str | int | float | datetime | None

# French keeps the comma for decimals. English dates are ISO, which Britain and America read alike.
_SEPARATORS = {"en": ",", "fr": ";"}
_DATES = {"en": "%Y-%m-%d %H:%M", "fr": "%d/%m/%Y %H:%M"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def results_csv(catalog: Catalog, cohort: Cohort, now: datetime) -> bytes:
    text, zone = io.StringIO(), cohort.instructor.zone
    csv.writer(text, delimiter=_SEPARATORS[page_language()]).writerows(
        [_written(cell, zone) for cell in row] for row in _rows(catalog, cohort, now)
    )
    return text.getvalue().encode("utf-8-sig")  # Without the BOM, Excel garbles accents.


def _rows(catalog: Catalog, cohort: Cohort, now: datetime) -> Iterator[list[Cell]]:
    names, assignments = cohort.names(), list(cohort.assignments.all())
    results = [standings(catalog, assignment, names, now) for assignment in assignments]
    summaries, known = summaries_of(names), catalog.tables.rows("misconceptions")
    finished = _("Finished ({zone})").format(zone=cohort.instructor.zone.key)
    each = (_("Status"), finished, _("Right answers"), _("Out of"), _("Score (%)"))
    yield [
        _("Learner"),
        _("Answers"),
        _("Right at first attempt (%)"),
        _("Live misconceptions"),
        *(f"{assignment.title} – {column}" for assignment in assignments for column in each),
    ]
    for learner, name in names.items():
        summary = summaries.get(learner) or Summary()
        beliefs = " ".join(id for id in summary.live_beliefs if id in known)
        row: list[Cell] = [name, summary.answers, _percent(summary.first_attempts), beliefs]
        for standing in (result[learner] for result in results):
            row += [str(standing.status.label), standing.finished_at]
            score = standing.score
            row += [score.right, score.total, _percent(score)] if score else [None] * 3
        yield row


def _percent(tally: Tally) -> float | None:
    return round(100 * tally.right / tally.total, 1) if tally.total else None


def _written(cell: Cell, zone: tzinfo) -> str | int | None:
    match cell:
        case str() if cell.lstrip().startswith(_FORMULA_STARTS):
            return f"'{cell}"
        case float():
            return number_format(cell, 1)
        case datetime():
            return cell.astimezone(zone).strftime(_DATES[page_language()])
        case _:
            return cell
