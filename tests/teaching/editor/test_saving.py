import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyapp.catalog import live
from studyapp.drills.models import Answer, Snapshot
from studyapp.teaching.editor.models import Draft, Revision
from studyapp.teaching.editor.texts import as_bytes, as_text
from tests.pages import answer, soup, text

from .tabs import AUDIT, AUDIT_FR, Tab

pytestmark = pytest.mark.usefixtures("instructor")


@given(st.text("ab é\r\n"), st.sampled_from([b"", b"\xef\xbb\xbf"]))
def test_an_untouched_text_gives_back_its_bytes(content, bom):
    data = bom + content.encode()
    assert as_bytes(as_text(data), data) == data


def test_new_lines_take_the_usual_line_end():
    assert as_bytes("a\nnew\nb\nc\nd", b"a\r\nb\nc\r\n") == b"a\r\nnew\r\nb\nc\r\nd"


@pytest.mark.parametrize("ending", [b"", b"\n", b"\r\n\r\n"])
def test_a_save_changes_no_other_byte(client, course, ending):
    body = course.read(AUDIT).encode().rstrip().replace(b"\n", b"\r\n", 9)
    course.write(AUDIT, before := b"\xef\xbb\xbf\n" + body + ending)
    (course.root / AUDIT).chmod(0o640)
    Tab(client, AUDIT).replace("five hours", "six hours").press("save")
    assert (course.root / AUDIT).read_bytes() == before.replace(b"five hours", b"six hours")
    assert (course.root / AUDIT).stat().st_mode & 0o777 == 0o640
    assert "six hours" in text(client.get("/en/drills/night-audit/"))


def test_a_text_with_errors_can_only_be_a_draft(client, course):
    before = course.read(AUDIT)
    tab = Tab(client, AUDIT).replace("spend-limit", "spend-limt").press("save")
    assert tab.response.status_code == 422
    assert "Line 3 unknown id “spend-limt”" in tab.says("#problems")
    tab.press("draft")
    assert "spend-limt" in Tab(client, AUDIT).text
    assert course.read(AUDIT) == before
    assert tab.press("discard").text == before


def test_a_change_on_disk_is_shown_and_neither_text_is_lost(client, course):
    tab = Tab(client, AUDIT).replace("five hours", "six hours")
    course.edit(AUDIT, "The night audit", "The pulled audit")
    assert tab.press("save").response.status_code == 409
    assert tab.says("#theirs ins") == "+# The pulled audit"
    assert "six hours" in Draft.objects.get().text
    assert "pulled" in course.read(AUDIT)
    tab.press("save")
    assert "six hours" in course.read(AUDIT)
    assert any("pulled" in as_text(revision.data) for revision in Revision.objects.all())


def test_an_old_draft_does_not_silently_replace_newer_text(client, course):
    Tab(client, AUDIT).replace("five hours", "six hours").press("draft")
    course.edit(AUDIT, "The night audit", "The pulled audit")
    assert Tab(client, AUDIT).press("save").response.status_code == 409


def test_a_table_edit_that_breaks_an_item_names_it(client, course):
    path = "en/tables/recoveries.md"
    before = course.read(path)
    tab = Tab(client, path).replace("| raise-limit |", "| lift-limit |").press("save")
    assert AUDIT in tab.says(".notice.error")
    assert course.read(path) == before


def test_a_table_can_gain_and_lose_a_row(client, course):
    path = "en/tables/misconceptions.md"
    row = next(line for line in course.read(path).split("\n") if "| retry-everything |" in line)
    added = row.replace("retry-everything", "one-more", 1)
    Tab(client, path).replace(row, f"{row}\n{added}").press("save")
    assert live.current().row("misconceptions/one-more")
    Tab(client, path).replace(f"\n{added}", "").press("save")
    assert live.current().row("misconceptions/one-more") is None


def test_revisions_have_authors_and_can_be_compared_and_restored(client, course):
    before = course.read(AUDIT)
    Tab(client, AUDIT).replace("The night audit", "The late audit").press("save")
    page = soup(client.get(f"/en/teach/content/history/{AUDIT}"))
    saved, found = page.select("#revisions tbody tr")
    assert saved.select_one("strong").text == "ada"
    assert [line.text for line in page.select("del, ins")] == [
        "-# The night audit",
        "+# The late audit",
    ]
    Tab(client, AUDIT, "?" + found.select_one("a")["href"].partition("?")[2]).press("save")
    assert course.read(AUDIT) == before


def test_the_preview_plays_unsaved_text_and_records_nothing(client):
    tab = Tab(client, AUDIT).replace("no wait will lift", "stays until it is raised")
    tab.press("", layer="integration").press("", **{"class": "spend-limit"})
    tab.press("", recovery="raise-limit")
    assert "stays until it is raised" in tab.says("[data-verdict=right]")
    assert not Answer.objects.exists()
    assert not Snapshot.objects.exists()
    assert tab.press("restart").page.select("input[type=radio][name=layer]")


def test_only_a_changed_key_points_to_the_regrade(client):
    answer(client, "night-audit")
    link = ".notice a[href='/en/teach/regrade/']"
    assert not Tab(client, AUDIT).replace("five", "six").press("save").page.select(link)
    tab = Tab(client, AUDIT).replace("level: 2", "also: [transient]")
    tab.replace("| transient | every-429-clears |", "| conflict | |")
    assert tab.press("save").page.select(link)


def test_saving_a_translation_stamps_it_and_a_later_change_is_shown(client, course):
    Tab(client, AUDIT_FR).press("save")
    assert "translates: en@" in course.read(AUDIT_FR)
    course.edit(AUDIT, "The night audit", "The pulled audit")
    assert AUDIT_FR in text(client.get("/en/teach/content/translations/"), "#stale")
    tab = Tab(client, AUDIT_FR)
    assert tab.says("#original-changes ins") == "+# The pulled audit"
    assert not tab.press("save").page.select("#original-changes")
    assert not any(pair.is_stale for pair in course.load().pairs if pair.original.path == AUDIT)


def test_an_unknown_earlier_original_is_admitted(client, course):
    course.edit(AUDIT_FR, "translates: en", "translates: en@0123456789")
    assert "never saw its earlier text" in Tab(client, AUDIT_FR).says("#original-changes")


def test_a_translation_is_not_stamped_against_an_unseen_original(client, course):
    tab = Tab(client, AUDIT_FR)
    course.edit(AUDIT, "The night audit", "The pulled audit")
    assert tab.press("save").says("#original-changes ins") == "+# The pulled audit"
    assert "en@" not in course.read(AUDIT_FR)


def test_a_failed_write_keeps_the_file_and_the_text(client, course, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    tab = Tab(client, AUDIT).replace("five hours", "six hours")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in tab.press("save").says()
    assert "six hours" in tab.text
    assert "five hours" in course.read(AUDIT)
    assert os.listdir(course.root / "en/scenarios") == ["night-audit.md"]
    assert not Revision.objects.filter(event="saved").exists()


def test_a_text_past_the_limit_comes_back_unsaved(client):
    tab = Tab(client, AUDIT).replace("five", "x" * 70_000).press("draft")
    assert "64 KB" in tab.says()
    assert len(tab.text) > 70_000
    assert not Draft.objects.exists()


def test_a_row_added_below_a_tables_note_gets_a_warning(client):
    tab = Tab(client, "en/tables/layers.md")
    tab.text += "\nA closing note.\n\n| late | A row |\n"
    assert "this row is below the end of the table" in tab.press("save").says("#problems")
    assert "This file has warnings" in tab.says()
