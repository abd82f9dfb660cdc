"""A small course that a test may change: the shipped tables, and items of its own."""

import shutil
from pathlib import Path

from django.conf import settings

from studyapp.catalog import live
from studyapp.catalog.loading import load

FIXTURES = Path(__file__).parent / "fixtures" / "content"


class Course:
    def __init__(self, root):
        self.root = root
        for language in ("en", "fr"):
            shutil.copytree(
                settings.SHIPPED_CONTENT_DIR / language / "tables", root / language / "tables"
            )
        shutil.copytree(FIXTURES, root, dirs_exist_ok=True)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        live.refresh()

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def remove(self, *paths):
        for path in paths:
            (self.root / path).unlink()
        live.refresh()

    def load(self):
        return load(self.root)
