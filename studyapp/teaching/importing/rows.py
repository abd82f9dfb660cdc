"""The rows of a sheet as questions, once each column has its role."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from studyapp.catalog.text import fold

from . import markup
from .columns import HEADER_WITHIN, KEYS, Role, fault_in, guess_roles, label_in, places
from .questions import (
    ImportedOption,
    ImportedQuestion,
    LeftOut,
    UnusableQuestion,
    read_each,
    true_or_false,
    truth,
)
from .sheets import Sheet, SheetRow

LETTER, NUMBER, TEXT = "letter", "number", "text"
_ALLOWED = {Role.KEY: (LETTER, NUMBER, TEXT), Role.KEY_NUMBER: (NUMBER,), Role.KEY_TEXT: (TEXT,)}
_AROUND_LABELS = re.compile(r"\b(?:and|et|answer|reponse|option|choice|choix)\b|[\s,;.&+/|()]")


@dataclass
class SheetLayout:
    """A sheet, with the line of its header (0 for none) and the role of each column."""

    sheet: Sheet
    header_line: int
    roles: Sequence[Role]

    @classmethod
    def guess(cls, sheet: Sheet, header_line: int | None = None) -> "SheetLayout":
        fullest = max(sheet.rows[:HEADER_WITHIN], key=lambda row: sum(map(bool, row.cells)))
        header = (sheet.header or fullest) if header_line is None else sheet.row(header_line)
        width = max(i for row in sheet.rows for i, cell in enumerate(row.cells) if cell) + 1
        return cls(sheet, header.line, guess_roles([header.cell(i) for i in range(width)]))

    @cached_property
    def header(self) -> SheetRow:
        return self.sheet.row(self.header_line)

    @cached_property
    def rows(self) -> list[SheetRow]:
        return [row for row in self.sheet.rows if row.line > self.header_line]

    @property
    def fault(self) -> str:
        return fault_in(self.roles, self.headers(Role.OPTION))

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def headers(self, *roles: Role) -> list[str]:
        return [self.header.cell(column) for column in self.columns(*roles)]

    def by_place(self, *roles: Role) -> dict[int, int]:
        found = places(self.headers(*roles), for_a_key=Role.RIGHT not in self.roles)
        return dict(zip(found, self.columns(*roles), strict=True))

    def text(self, row: SheetRow, *roles: Role) -> str:
        return "\n".join(filter(None, map(row.cell, self.columns(*roles))))


class RowReader:
    def __init__(self, layout: SheetLayout, language: str) -> None:
        self.layout, self.language = layout, language
        self.options = layout.by_place(Role.OPTION, Role.RIGHT)
        self.feedback = layout.by_place(Role.FEEDBACK)
        self.widest = max(len(layout.header.cells), layout.sheet.usual_width)
        self.allowed = next((_ALLOWED[role] for role in layout.roles if role in KEYS), ())
        if self.allowed and list(self.options) != list(range(1, len(self.options) + 1)):
            # Under the headers B and A, a key of “1” could be either: it must match their kind.
            labels = filter(None, map(label_in, layout.headers(Role.OPTION)))
            kinds = {NUMBER if label.isdigit() else LETTER for label in labels}
            self.allowed = tuple(way for way in self.allowed if way == TEXT or {way} == kinds)
        # The same “2” is the second option in one sheet, and the option “2” in another.
        self.votes = Counter(way for row in layout.rows for way in self._readings(row))
        self.counts_from_zero = any(
            "0" in self._labels(row) and TEXT not in self._readings(row) for row in layout.rows
        )

    @property
    def notes(self) -> list[str]:
        if self._is_usual(NUMBER) and not self.counts_from_zero:
            return [_("The keys are read as numbers: 1 is the first option.")]
        return []

    def read(self) -> list[ImportedQuestion | LeftOut]:
        rows = [(row.line, row) for row in self.layout.rows]
        return read_each(rows, self._question, lambda row: " · ".join(filter(None, row.cells)))

    def _question(self, line: int, row: SheetRow) -> ImportedQuestion:
        layout = self.layout
        if len(row.cells) > self.widest or (
            layout.header.cells and any(row.cells[len(layout.header.cells) :])
        ):
            raise UnusableQuestion(
                _("It has more cells than the others. Put quotes around a text with a separator.")
            )
        if row.altered - set(layout.columns(Role.IGNORE)):
            raise UnusableQuestion(
                _("A cell became a date or an error. Format it as text, and type it again.")
            )
        if layout.text(row, Role.IMAGE):
            raise markup.missing_image()
        stem = markup.from_plain(layout.text(row, Role.QUESTION))
        if not stem:
            raise UnusableQuestion(_("It has no question."))
        question = ImportedQuestion(line, stem, [], markup.from_plain(layout.text(row, Role.TITLE)))
        question.explanation = markup.from_plain(layout.text(row, Role.EXPLANATION))
        question.options = self._options(row, question.notes)
        return question

    def _options(self, row: SheetRow, notes: list[str]) -> list[ImportedOption]:
        texts, key = self._texts(row), self.layout.text(row, *KEYS)
        if not texts and (value := truth(key)) is not None:
            return true_or_false(value, self.language)
        if not texts:
            raise UnusableQuestion(_("It has no options."))
        if self.layout.columns(*KEYS):
            right = self._key(row, key, notes)
        else:
            right = {p for p, c in self.options.items() if self.layout.roles[c] == Role.RIGHT}
        feedback = {place: row.cell(column) for place, column in self.feedback.items()}
        return [
            ImportedOption(
                markup.option_text(markup.from_plain(text)),
                place in right,
                markup.one_line(markup.from_plain(feedback.get(place, ""))),
            )
            for place, text in texts.items()
        ]

    def _key(self, row: SheetRow, key: str, notes: list[str]) -> set[int]:
        if not key:
            raise UnusableQuestion(_("It has no key."))
        readings = self._readings(row)
        if NUMBER in readings and self.counts_from_zero and not self._is_usual(TEXT):
            raise UnusableQuestion(_("Some keys are 0, so they may count from 0. Use letters."))
        # Among keys of another kind, a lone number is more likely a slip than a place.
        is_stray = readings.keys() == {NUMBER} and any(map(self._is_usual, (TEXT, LETTER)))
        if not readings or is_stray:
            raise UnusableQuestion(
                _("Its key, “{key}”, names none of its options.").format(key=key)
            )
        first, *others = readings.values()
        if all(other == first for other in others):
            return first
        usual = next(filter(self._is_usual, readings), None)
        if usual is None:
            message = _("Its key, “{key}”, could be an option’s place or another’s text.")
            raise UnusableQuestion(message.format(key=key))
        note = _("Its key, “{key}”, has two readings. It is read like those of the other rows.")
        notes.append(note.format(key=key))
        return readings[usual]

    def _is_usual(self, way: str) -> bool:
        return all(self.votes[way] > self.votes[other] for other in {LETTER, NUMBER, TEXT} - {way})

    def _texts(self, row: SheetRow) -> dict[int, str]:
        return {place: row.cell(c) for place, c in self.options.items() if row.cell(c)}

    def _labels(self, row: SheetRow) -> list[str]:
        key = self.layout.text(row, *KEYS)
        if re.fullmatch("[A-I]+", key) and list(key) == sorted(set(key)):
            return list(key.lower())
        return _AROUND_LABELS.sub(" ", fold(re.sub(r"^(\d)[.,]0$", r"\1", key))).split()

    def _readings(self, row: SheetRow) -> dict[str, set[int]]:
        """The places that the key names, for each way of reading it that fits this row."""
        texts, key, labels = self._texts(row), self.layout.text(row, *KEYS), self._labels(row)
        readings = {TEXT: _named_by_text(key, texts)}
        if all(re.fullmatch("[a-i]", label) for label in labels):
            readings[LETTER] = {ord(label) - ord("a") + 1 for label in labels}
        if all(re.fullmatch("[1-9]", label) for label in labels):
            readings[NUMBER] = set(map(int, labels))
        return {
            way: named
            for way, named in readings.items()
            if way in self.allowed and named and named <= texts.keys()
        }


def _named_by_text(key: str, texts: dict[int, str]) -> set[int]:
    for simplify in (str, fold, truth):
        named = {place for place, text in texts.items() if simplify(text) == simplify(key)}
        if len(named) == 1 and simplify(key) is not None:
            return named
    return set()
