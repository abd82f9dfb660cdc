"""The whole course in memory, with the indexes that pages need."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import uuid4

from studyapp.catalog import LANGUAGES
from studyapp.catalog.files.folder import Files
from studyapp.catalog.images import Image
from studyapp.catalog.items import Item
from studyapp.catalog.lessons import Lesson
from studyapp.catalog.tables.rows import Row, Tables
from studyapp.catalog.units import Unit, group_into_units


@dataclass(frozen=True, eq=False)
class Catalog:
    """Never changed: an edit to the content makes a new one. So it can key a cache."""

    tables: Tables
    items: Mapping[str, Item]  # Those written in files, then the table quizzes.
    lessons: Mapping[str, Lesson]  # In reading order.
    samples: Mapping[str, str]  # Source code by path.
    images: Mapping[str, Image] = field(default_factory=dict)  # By path.
    # In no index: see visibility.py.
    private_items: Mapping[str, Item] = field(default_factory=dict)
    private_images: Mapping[str, Image] = field(default_factory=dict)
    files: Files = field(default_factory=dict, repr=False)  # What it was built from.

    @cached_property
    def with_private(self) -> "Catalog":
        """The course as instructors and assignments see it."""
        if not (self.private_items or self.private_images):
            return self
        return replace(
            self,
            items={**self.items, **self.private_items},
            images={**self.images, **self.private_images},
            private_items={},
            private_images={},
        )

    @cached_property
    def version(self) -> str:
        """Tells this catalog from any other, for a cache whose keys are text."""
        return uuid4().hex

    @cached_property
    def digest(self) -> str:
        """Of its files. Unlike `version`, it is the same in every process that read them."""
        digest = hashlib.sha256()
        for path, data in self.files.items():
            if isinstance(data, bytes):
                digest.update(path.encode(errors="replace") + data)
        return digest.hexdigest()

    def row(self, ref: str) -> Row | None:
        """The row with this reference, of the form table/id."""
        return self.tables.by_ref.get(ref)

    def image(self, language: str, name: str) -> Image | None:
        """An image without words needs one copy only, so the other language's will do."""
        paths = (f"{each}/images/{name}" for each in (language, *LANGUAGES))
        return next((self.images[path] for path in paths if path in self.images), None)

    @cached_property
    def units(self) -> Mapping[str, Unit]:
        return group_into_units(self.tables, self.lessons.values())

    @cached_property
    def lesson_of_check(self) -> Mapping[str, Lesson]:
        """For each item that a lesson embeds, the first lesson that does."""
        return {
            id: lesson for lesson in reversed(list(self.lessons.values())) for id in lesson.checks
        }

    @cached_property
    def authored(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items.values() if not item.is_generated)

    @cached_property
    def items_by_skill(self) -> Mapping[str, tuple[Item, ...]]:
        return self._index(lambda item: item.skills)

    @cached_property
    def items_by_row(self) -> Mapping[str, tuple[Item, ...]]:
        """For each row's reference, the items that use it."""
        return self._index(self._rows_used)

    def topics_of(self, item: Item) -> set[str]:
        return {self.tables.rows("classes")[id].value("topic") for id in item.classes}

    def lesson_for(self, failure_class: str) -> Lesson | None:
        return self.lesson_teaching(f"classes/{failure_class}")

    def lesson_teaching(self, ref: str) -> Lesson | None:
        """The lesson that teaches the row table/id.

        It is the one that the row names. Failing that, a class has the most specific lesson that
        lists it, and any other row has its class's lesson.
        """
        row = self.row(ref)
        if row is None:
            return None
        if named := self.lessons.get(row.value("lesson")):
            return named
        if row.table != "classes":
            return self.lesson_for(row.value("class"))
        lessons = [lesson for lesson in self.lessons.values() if row.id in lesson.classes]
        return min(lessons, key=lambda lesson: len(lesson.classes), default=None)

    def _rows_used(self, item: Item) -> set[str]:
        beliefs = item.misconceptions
        refs = {*item.facts, *item.skills, *(f"misconceptions/{id}" for id in beliefs)}
        refs |= {f"traps/{self.tables.rows('misconceptions')[id].value('trap')}" for id in beliefs}
        refs |= {f"topics/{topic}" for topic in self.topics_of(item)}
        for key in filter(None, (part.diagnosis for part in item.original.parts)):
            refs |= {f"layers/{key.layer}", f"recoveries/{key.recovery}"}
            for choice in key.distractors:
                refs.add(self._shared_distractors.get((key.failure_class, choice.id), ""))
                if choice.id in self._classless_moves:
                    refs.add(f"recoveries/{choice.id}")
        return refs & self.tables.by_ref.keys()

    @cached_property
    def _shared_distractors(self) -> Mapping[tuple[str, str], str]:
        rows = self.tables.rows("distractors").values()
        return {(row.value("class"), row.value("choice")): row.ref for row in rows}

    @cached_property
    def _classless_moves(self) -> set[str]:
        return {id for id, row in self.tables.rows("recoveries").items() if not row.value("class")}

    def _index(self, keys: Callable[[Item], Iterable[str]]) -> dict[str, tuple[Item, ...]]:
        index = defaultdict(list)
        for item in self.items.values():
            for key in keys(item):
                index[key].append(item)
        return {key: tuple(items) for key, items in index.items()}
