"""Guards on the project as a whole."""

import re
import shutil
import subprocess
import sys

import polib
import pytest
from django.core.management import call_command

from .servers import ROOT

CATALOGUE = ROOT / "studyapp/locale/fr/LC_MESSAGES/django.po"


def entries(catalogue):
    return {(e.msgctxt, e.msgid): e.msgstr or list(e.msgstr_plural.values()) for e in catalogue}


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_french_is_complete_and_compiled():
    source = polib.pofile(CATALOGUE)
    assert [entry.msgid for entry in source if not entry.translated()] == []
    assert entries(polib.mofile(CATALOGUE.with_suffix(".mo"))) == entries(source)


def test_the_french_keeps_its_punctuation_on_the_line():
    texts = [t for e in polib.pofile(CATALOGUE) for t in (e.msgstr, *e.msgstr_plural.values())]
    assert [text for text in texts if re.search(r" [:;?!»](\s|$)|« ", text)] == []


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed.")
def test_every_marked_string_is_in_the_catalogue(tmp_path):
    for name in ("studyapp", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    extract = [sys.executable, "-c", "from studyapp.cli import main; main()", "makemessages"]
    subprocess.run([*extract, "-l", "fr", "--no-obsolete"], cwd=tmp_path, check=True)
    assert entries(polib.pofile(tmp_path / CATALOGUE.relative_to(ROOT))) == entries(
        polib.pofile(CATALOGUE)
    )


def test_every_setting_is_documented():
    used = re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "studyapp/settings.py").read_text())
    documented = re.findall(r"^\| `STUDYAPP_(\w+)`", (ROOT / "docs/deploy.md").read_text(), re.M)
    assert set(used) == set(documented)


def prose_of(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]*`", "", page.read_text())


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors_in(target), f"{page.name}: {path}#{anchor}"
