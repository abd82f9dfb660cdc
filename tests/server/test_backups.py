import shutil
from zipfile import ZipFile

from tests.servers import ROOT, Site
from tests.visitors import Visitor


def test_a_live_backup_restores_whole_into_the_other_place(site, course, tmp_path):
    """The source is SQLite, so on PostgreSQL this is the documented move, and back."""
    source = Site(tmp_path / "source", DATABASE_URL="", STUDYAPP_CONTENT_DIR=course.root)
    course.edit("en/scenarios/night-audit.md", "The night audit", "Édité")
    try:
        visitor = Visitor(source.start())
        visitor.answer(recovery="backoff")
        visitor.send(visitor.get("/en/exams/"), {"size": "10"})
        passwords = {"password1": "a long passphrase", "password2": "a long passphrase"}
        visitor.send(visitor.get("/en/accounts/signup/"), {"username": "zoé", **passwords})
        before = visitor.export()
        source.run("backup", tmp_path / "first.zip")
    finally:
        source.kill()

    content = site.variables["STUDYAPP_CONTENT_DIR"] = tmp_path / "restored"
    site.run("restore", tmp_path / "first.zip")
    visitor.site = site.start()
    assert visitor.export() == before
    assert "Édité" in (content / "en/scenarios/night-audit.md").read_text()
    site.run("backup", tmp_path / "second.zip")
    with ZipFile(tmp_path / "first.zip") as first, ZipFile(tmp_path / "second.zip") as second:
        assert first.read("database.jsonl").count(b"\n") == second.read("database.jsonl").count(
            b"\n"
        )

    visitor.answer()
    assert len(visitor.export()["answers"]) == 2
    site.kill()
    (content / "en/scenarios/later.md").write_text("# Later")
    assert "--force" in site.run("restore", tmp_path / "second.zip", check=False).stderr
    assert (content / "en/scenarios/later.md").exists()
    site.run("restore", tmp_path / "second.zip", "--force")
    site.start()
    assert visitor.export() == before
    assert not (content / "en/scenarios/later.md").exists()


def test_a_backup_of_an_older_schema_is_migrated_and_a_bad_one_changes_nothing(
    site, course, tmp_path
):
    old = Site(tmp_path / "old", DATABASE_URL="", STUDYAPP_CONTENT_DIR=course.root)
    (old.folder / "data").mkdir()
    shutil.copy(ROOT / "tests/fixtures/first-answers.sqlite3", old.folder / "data/studyapp.sqlite3")
    old.run("backup", tmp_path / "old.zip")
    site.run("restore", tmp_path / "old.zip")

    (tmp_path / "cut.zip").write_bytes((tmp_path / "old.zip").read_bytes()[:5000])
    with ZipFile(tmp_path / "old.zip") as good, ZipFile(tmp_path / "orphans.zip", "w") as bad:
        bad.writestr("manifest.json", good.read("manifest.json"))
        rows = good.read("database.jsonl").splitlines(keepends=True)
        bad.writestr(
            "database.jsonl", b"".join(row for row in rows if b"accounts.learner" not in row)
        )
    for name in ("cut.zip", "orphans.zip", "absent.zip"):
        refused = site.run("restore", tmp_path / name, "--force", check=False)
        assert refused.returncode == 1
        assert "Traceback" not in refused.stderr

    visitor = Visitor(site.start())
    visitor.http.cookies.set("guest", "first-guest", "127.0.0.1")
    assert len(visitor.export()["answers"]) == 3
