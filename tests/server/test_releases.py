"""What each release wrote opens whole today. Each sample has a README in tests/fixtures."""

import gzip
import json
from zipfile import ZipFile

import pytest

from studyapp.catalog.loading import load
from tests.pages import soup, text, verdict
from tests.servers import ROOT
from tests.visitors import Visitor

FIRST, SECOND = (ROOT / "tests/fixtures" / name for name in ("first-release", "second-release"))
FIRST_ITEMS = {
    "ask-the-collection",
    "comparing-adoption-laws",
    "comparing-lobbying-laws",
    "gas-market-briefing",
    "new-goalkeeper",
    "night-audit",
    "ski-hire-chat",
    "two-statuses",
}
SECOND_ITEMS = FIRST_ITEMS | {
    "avian-flu-bulletin",
    "check-layer-first-1",
    "check-layer-first-2",
    "check-layer-first-3",
    "listeria-bulletin",
    "q-f4dc765d9bf7",
    "unfinished-job-1",
    "unfinished-job-2",
}
# Worked out from the answers, by rules that a release may improve.
DERIVED = ("schedule", "misconceptions")


@pytest.fixture(params=[FIRST, SECOND], ids=lambda folder: folder.name)
def sample(request):
    return request.param


@pytest.fixture
def unpacked(sample, tmp_path):
    with ZipFile(sample / "backup.zip") as backup:
        backup.extractall(tmp_path / "unpacked")
    return tmp_path / "unpacked"


def test_the_course_loads_with_no_error(unpacked, sample):
    loaded = load(unpacked / "content")
    assert [problem for problem in loaded.problems if problem.severity == "error"] == []
    items = {item.id for item in loaded.catalog.with_private.authored}
    assert items == {FIRST: FIRST_ITEMS, SECOND: SECOND_ITEMS}[sample]


def test_the_database_opens_whole(site, unpacked, sample):
    if site.variables["DATABASE_URL"]:
        pytest.skip("On PostgreSQL, the backup is loaded into the old schema and then migrated.")
    data = site.folder / "data"
    data.mkdir()
    database = gzip.decompress((sample / "studyapp.sqlite3.gz").read_bytes())
    (data / "studyapp.sqlite3").write_bytes(database)
    (unpacked / "secret-key").rename(data / "secret-key")
    site.variables["STUDYAPP_CONTENT_DIR"] = unpacked / "content"
    assert_whole(site.start(), sample)


def test_the_backup_opens_whole(site, tmp_path, sample):
    site.variables["STUDYAPP_CONTENT_DIR"] = tmp_path / "restored"
    site.run("restore", sample / "backup.zip")
    assert_whole(site.start(), sample)


def assert_whole(site, sample):
    ada = Visitor(site)
    ada.http.cookies.set("sessionid", "sampleloginofada0000000000000000", "127.0.0.1")
    then, now = json.loads((sample / "export.json").read_bytes()), ada.export()
    for name in then.keys() - DERIVED:
        assert holds(now[name], then[name]), (name, now[name])
    assert all(now[name] for name in DERIVED)
    for row in stored_rows(sample, "drills.answer"):
        if row["learner_id"] == 2:
            assert verdict(ada.get(f"/fr/progress/history/{row['id']}/")) == row["verdict"]
    for sitting in then["sittings"]:
        assert text(ada.get(f"/en/exams/{sitting['id']}/"), "h1") == "Exam report"
    for round in then["rounds"]:
        assert ada.get(f"/en/study/{round['id']}/").status_code == 200
    assert "Week 1" in text(ada.get("/en/cohorts/"))
    assert verdict(ada.answer(**{"class": "transient", "recovery": "backoff"})) == "right"

    guest = Visitor(site)
    guest.http.cookies.set("guest", "sample-guest", "127.0.0.1")
    assert [answer["item"] for answer in guest.export()["answers"]] == [
        "night-audit",
        "two-statuses",
    ]

    grace = signed_in(site, "grace")
    assert "Evening class" in text(grace.get("/en/teach/cohorts/1/"))
    assert "zoé" in grace.get("/en/teach/cohorts/1/results.csv").text
    assert grace.get("/en/teach/statistics/night-audit/").status_code == 200
    assert "« Inutile » pour qui ?" in text(grace.get("/en/teach/reports/"))
    editor = grace.get("/en/teach/content/edit/en/questions/two-statuses.md")
    assert "A thin wrapper" in soup(editor).select_one("textarea").text
    if sample == SECOND:
        assert_second_releases_additions(ada, signed_in(site, "zoé"), grace)


def assert_second_releases_additions(ada, zoe, grace):
    assert soup(ada.get("/en/guide/")).select_one("[data-lesson=layer-first][data-state=done]")
    assert ada.get("/en/drills/q-f4dc765d9bf7/").status_code == 404
    assert "alan" in text(grace.get("/en/teach/cohorts/1/instructors/"))
    assert "Zoé M. (zoé)" in text(grace.get("/en/teach/cohorts/1/members/"))
    lesson = grace.get("/en/teach/content/edit/en/guide/layer-first.md")
    assert soup(lesson).select("#earlier-drafts a")

    report = "/en/exams/58b4c017-9133-44d5-8d8a-72ca45f630e9/"
    assert not soup(zoe.get(report)).select("#score")
    grace.send(grace.get("/en/teach/assignments/3/release/"))
    assert text(zoe.get(report), "#score") == "1/1"


def signed_in(site, name):
    visitor, credentials = Visitor(site), {"username": name, "password": "a long passphrase"}
    visitor.send(visitor.get("/en/accounts/login/"), credentials)
    return visitor


def holds(new, old):
    """Whether `new` is `old`, but for added fields and the order of rows."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and holds(new[name], old[name]) for name in old)
    if isinstance(old, list) and old and isinstance(old[0], dict):
        return len(new) == len(old) and all(any(holds(n, row) for n in new) for row in old)
    return new == old


def stored_rows(sample, label):
    with ZipFile(sample / "backup.zip") as backup:
        lines = map(json.loads, backup.read("database.jsonl").splitlines())
    return [row for model, row in lines if model == label]
