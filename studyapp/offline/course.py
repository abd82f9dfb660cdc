"""The half of a download that is the same for everybody: pages to read, and lessons' checks."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from weakref import WeakKeyDictionary

import msgspec
from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils import translation

from studyapp.catalog.catalog import Catalog
from studyapp.catalog.lessons import Lesson
from studyapp.catalog.markup.rendering import render_inline
from studyapp.drills.serving import LocalizedExercise
from studyapp.reference.checks import playable
from studyapp.server.language import page_language

from .editions import edition
from .pages import as_visitor, files_in, page_at
from .verdicts import verdicts_for


@dataclass(frozen=True)
class Course:
    compressed: bytes  # JSON.
    size: int  # Of that JSON.
    size_of_files: int  # Of those that it lists, on the wire.
    checks: tuple[LocalizedExercise, ...]


_courses: WeakKeyDictionary[Catalog, dict[str, Course]] = WeakKeyDictionary()


def course_for(catalog: Catalog) -> Course:
    cache, language = _courses.setdefault(catalog, {}), page_language()
    if language not in cache:
        cache[language] = _build(catalog)
    return cache[language]


def _build(catalog: Catalog) -> Course:
    pages = _pages(catalog)
    checks = {
        served.digest: (served, _address(lesson))
        for id, lesson in catalog.lesson_of_check.items()
        if (served := playable(catalog, id))
    }
    verdicts = {digest: verdicts_for(catalog, *check) for digest, check in checks.items()}
    files = files_in([*pages.values(), *(one.html for one in verdicts.values())])
    sizes = {address: len(gzip.compress(body)) for address, body in contents(catalog, files)}
    body = msgspec.json.encode(
        {
            "edition": edition(catalog),
            "pages": pages,
            "redirects": _redirects(catalog),
            "verdicts": verdicts,
            "files": list(sizes),
            "size_of_files": sum(sizes.values()),
            "lessons": list(map(_outline, catalog.lessons.values())),
        }
    )
    served_checks = tuple(served for served, _lesson in checks.values())
    return Course(gzip.compress(body), len(body), sum(sizes.values()), served_checks)


def _address(lesson: Lesson) -> str:
    return reverse("reference:lesson", args=[lesson.id])


def _outline(lesson: Lesson) -> dict[str, object]:
    title = render_inline(lesson.text_in(page_language()).title)
    return {"id": lesson.id, "address": _address(lesson), "title": title, "checks": lesson.checks}


def _pages(catalog: Catalog) -> dict[str, str]:
    paths = [
        *map(_address, catalog.lessons.values()),
        *(reverse("reference:table", args=[id]) for id in catalog.tables),
        *map(reverse, ("reference:index", "reference:cheat-sheet")),
    ]
    stand_ins = {
        reverse("reference:home"): "offline/start.html",
        reverse("progress:study"): "offline/study.html",
        reverse("offline:home"): "offline/home.html",
    }
    pages = {path: as_visitor(path) for path in paths}
    pages |= {path: page_at(path, template) for path, template in stand_ins.items()}
    context = {"downloaded": page_language()}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            path = reverse("offline:unavailable")
            pages[f"{path}?downloaded"] = page_at(path, "offline/unavailable.html", context)
    return pages


def _redirects(catalog: Catalog) -> dict[str, str]:
    """Each lesson's "Continue" leads to the next one, and the last one's to a round."""
    home, onward = reverse("reference:home"), reverse("path:continue")
    following = [*map(_address, catalog.lessons.values()), reverse("progress:study")][1:]
    return {"/": home, onward: home} | {
        f"{onward}?after={id}": address
        for id, address in zip(catalog.lessons, following, strict=True)
    }


def contents(catalog: Catalog, addresses: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Leaves out a file that is missing or private, which would make the whole download fail."""
    for address in addresses:
        path = unquote(address.partition("?")[0])
        if path.startswith("/static/"):
            if found := finders.find(path.removeprefix("/static/")):
                yield address, Path(found).read_bytes()
        elif image := catalog.image(page_language(), path.rpartition("/")[2]):
            yield address, image.data
