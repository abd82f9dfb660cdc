import io
from pathlib import Path

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from studyapp.catalog import live
from tests.pages import hidden_fields, soup

URL = "/en/teach/content/import/"
GIFT = "Which is overload? {=529 ~429}\n\nWhy? {}\n\nIs 401 worth a retry? {F}"


@pytest.fixture
def imported(course, settings):
    return lambda: sorted(settings.CONTENT_DIR.glob("*/questions/q-*"))


@pytest.fixture
def importbank(course, tmp_path):
    def run(text, *flags, name="bank.gift"):
        (tmp_path / name).write_text(text)
        output = io.StringIO()
        call_command("importbank", tmp_path / name, "--lang", "en", *flags, stdout=output)
        return output.getvalue()

    return run


def upload(client, name, data, **fields):
    file = SimpleUploadedFile(name, data)
    return soup(client.post(URL, {"file": file, "language": "en", **fields}))


def press(client, page, **fields):
    return soup(client.post(URL, hidden_fields(page.select_one("#import")) | fields, follow=True))


def test_a_file_is_previewed_then_imported_once(teacher, client, imported):
    page = upload(teacher, "bank.gift", GIFT.encode())
    assert [key.text for key in page.select("[data-key] > span:first-of-type")] == ["529", "False"]
    assert "Line 3 It is an essay" in page.select_one("#left-out").text
    assert imported() == []
    assert "2 questions imported" in press(teacher, page, do="import").text
    assert [client.get(f"/en/drills/{f.stem}/").status_code for f in imported()] == [200, 200]
    again = upload(teacher, "other.gift", GIFT.encode())
    assert "New: 0. Already in the course: 2." in again.text


def test_private_questions_stay_out_of_the_course(teacher, imported):
    press(teacher, upload(teacher, "bank.gift", GIFT.encode(), private="on"), do="import")
    assert set(live.current().private_items) == {file.stem for file in imported()} != set()


def test_the_instructor_names_the_columns_and_sees_the_result_before_it_is_written(
    teacher, imported
):
    page = upload(teacher, "bank.csv", b"Overload?;429;529\nLimit?;529;429")
    assert "Say which column holds the question" in page.text
    roles = {"header_line": 0, "column_0": "question", "column_1": "option", "column_2": "right"}
    page = press(teacher, page, do="import", **roles)
    assert ([key.text for key in page.select("[data-key] > span:first-of-type")], imported()) == (
        ["529", "429"],
        [],
    )
    press(teacher, page, do="import", **roles)
    assert len(imported()) == 2


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_blank_sheet_imports_what_is_filled_in_and_no_example(teacher, language):
    book = openpyxl.load_workbook(
        io.BytesIO(teacher.get(f"/{language}/teach/content/import/sheet/").content)
    )
    for column, value in zip("ABCGH", ["Q?", "x", "y", "B", "Because."], strict=True):
        book.active[f"{column}7"] = value
    book.save(stream := io.BytesIO())
    [card] = upload(teacher, "questions.xlsx", stream.getvalue()).select(".imported")
    assert (card.select_one("[data-key] span").text, "Because." in card.text) == ("y", True)


def test_a_dry_run_shows_the_keys_and_writes_nothing(importbank, imported):
    output = importbank(GIFT, "--dry-run")
    assert "- [x] 529" in output
    assert "Line 3: left out. It is an essay" in output
    assert imported() == []


def test_a_changed_key_is_reported_and_a_retired_question_stays_retired(importbank, imported):
    importbank("Q? {T}")
    assert "with another key" in importbank("Q? {F}")
    [file] = imported()
    assert "- [x] True" in file.read_text()
    file.rename(file.with_name(f"_{file.name}"))
    assert "retired" in importbank("Q? {T}")
    assert imported() == []


def test_the_command_takes_the_columns(importbank, imported):
    with pytest.raises(CommandError, match="--columns"):
        importbank("Frage,Ja,Nein\nQ?,x,y", name="a.csv")
    importbank("Frage,Ja,Nein\nQ?,x,y", "--columns", "question,right,option", name="a.csv")
    assert "- [x] x" in imported()[0].read_text()


def test_the_command_fails_if_nothing_could_be_read(importbank):
    with pytest.raises(CommandError, match="No question could be read"):
        importbank("Why? {}")


def test_a_failed_import_leaves_nothing(importbank, imported, settings, monkeypatch):
    before, replace = sorted(settings.CONTENT_DIR.rglob("*")), Path.replace

    def fail_on_the_second(self, target):
        if imported():
            raise OSError(28, "No space left on device")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", fail_on_the_second)
    with pytest.raises(CommandError, match="Nothing was imported"):
        importbank(GIFT)
    assert sorted(settings.CONTENT_DIR.rglob("*")) == before
