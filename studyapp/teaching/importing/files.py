"""A file as it was sent: its format, and the questions in it."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePath

from django.utils.translation import gettext as _

from . import aiken, gift
from .questions import ImportedQuestion, LeftOut, UnreadableFile
from .rows import RowReader, SheetLayout
from .sheets import Sheet, read_csv, read_xlsx

LARGEST_FILE = 5 * 1024 * 1024
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf", ".xml", ".zip")


@dataclass
class BankFile:
    language: str
    text: str = ""  # Of a GIFT or Aiken file.
    layout: SheetLayout | None = None  # Of a sheet. The instructor may replace the guess.
    notes: list[str] = field(default_factory=list)

    def read(self) -> list[ImportedQuestion | LeftOut]:
        if self.layout:
            reader = RowReader(self.layout, self.language)
            self.notes = [*self.layout.sheet.notes, *reader.notes]
            return reader.read()
        if aiken.is_aiken(self.text):
            return aiken.read(self.text)
        return gift.read(self.text, self.language)


def open_bank(name: str, data: bytes, language: str) -> BankFile:
    suffix = PurePath(name).suffix.lower()
    if len(data) > LARGEST_FILE:
        raise UnreadableFile(_("The file is larger than 5 MB. Split it."))
    if suffix in _OTHER_FORMATS:
        raise UnreadableFile(_("This format can’t be read. Save it as XLSX, CSV, GIFT or Aiken."))
    if suffix == ".xlsx" or data.startswith(b"PK\x03\x04"):
        return _of_sheet(read_xlsx(data, language), language)
    text = _as_text(data)
    if not text.strip():
        raise UnreadableFile(_("The file is empty."))
    if suffix in (".csv", ".tsv"):
        return _of_sheet(read_csv(text), language)
    return BankFile(language, text)


def _of_sheet(sheet: Sheet, language: str) -> BankFile:
    if not sheet.rows:
        raise UnreadableFile(_("The file is empty."))
    return BankFile(language, layout=SheetLayout.guess(sheet))


def _as_text(data: bytes) -> str:
    not_utf8 = UnreadableFile(
        _(
            "The file is not UTF-8. In Excel, save it as “CSV UTF-8” or XLSX; in a text editor, "
            "choose Save As, then the encoding UTF-8."
        )
    )
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise not_utf8 from None
    if "\0" in text:
        raise not_utf8
    return unicodedata.normalize("NFC", re.sub(r"\r\r?\n|\r", "\n", text))
