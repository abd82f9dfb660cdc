"""Narrowing the bank, and choosing what to drill next."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, partial

from django.db.models import Max
from django.http import QueryDict

from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog
from studyapp.catalog.items import LEVELS, Item
from studyapp.catalog.kinds import KINDS, quizzes

from .models import Verdict

KIND_NAMES = {kind.id: kind.name for kind in KINDS.values()} | {quizzes.KIND: quizzes.NAME}
GENTLE_START = 3  # A newcomer's first answers are on level 1 items.


@dataclass(frozen=True)
class Selection:
    topic: str = ""
    kind: str = ""
    level: str = ""
    row: str = ""  # table/id: the items that use this row.
    table: str = ""  # The quizzes on this table.
    lesson: str = ""

    @classmethod
    def from_query(cls, data: QueryDict, catalog: Catalog) -> "Selection":
        """A value that names nothing, as in an old bookmark, narrows nothing."""
        known = {
            "topic": catalog.tables.rows("topics"),
            "kind": KIND_NAMES,
            "level": LEVELS,
            "row": catalog.tables.by_ref,
            "table": catalog.tables,
            "lesson": catalog.lessons,
        }
        return cls(
            **{name: str(data[name]) for name, ids in known.items() if data.get(name) in ids}
        )

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def items(self, catalog: Catalog) -> Sequence[Item]:
        return _matcher(catalog)(self)

    def admits(self, item: Item, catalog: Catalog) -> bool:
        lesson = catalog.lessons.get(self.lesson)
        return (
            self.kind in ("", item.kind)
            and self.level in ("", str(item.level))
            and (not self.topic or self.topic in catalog.topics_of(item))
            and (
                not self.table or (item.is_generated and item.facts[0].startswith(f"{self.table}/"))
            )
            and (
                not lesson or not lesson.classes or not set(lesson.classes).isdisjoint(item.classes)
            )
        )


@lru_cache(maxsize=1)
def _matcher(catalog: Catalog) -> Callable[[Selection], tuple[Item, ...]]:
    """One cache for each catalog, so that an old catalog is not kept alive by its selections."""
    return lru_cache(maxsize=64)(partial(_matching, catalog))


def _matching(catalog: Catalog, selection: Selection) -> tuple[Item, ...]:
    # There are many quizzes, so they come only when they are asked for.
    pool = catalog.items.values() if selection.kind or selection.table else catalog.authored
    if selection.row:
        pool = catalog.items_by_row.get(selection.row, ())
    return tuple(item for item in pool if selection.admits(item, catalog))


def filter_choices(catalog: Catalog) -> dict[str, object]:
    """The context of drills/filters.html."""
    return {"topics": catalog.tables.rows("topics").values(), "kinds": KIND_NAMES, "levels": LEVELS}


def latest_verdicts(learner: Learner | None) -> dict[str, str]:
    """By item, from the one answered longest ago to the one answered last."""
    if learner is None:
        return {}
    # By time rather than by id, since an answer given offline arrives late.
    rows = learner.answers.values("item", "verdict").annotate(at=Max("answered_at"), last=Max("pk"))
    verdicts: dict[str, str] = {}
    for row in rows.order_by("at", "last"):
        verdicts.pop(row["item"], None)
        verdicts[row["item"]] = row["verdict"]
    return verdicts


def next_item(items: Sequence[Item], verdicts: Mapping[str, str]) -> Item | None:
    """An unseen item; failing that the oldest mistake; failing that the oldest answer."""
    if not items:
        return None
    start = random.randrange(len(items))
    for highest_level in (1, 3) if len(verdicts) < GENTLE_START else (3,):
        for offset in range(len(items)):
            item = items[(start + offset) % len(items)]
            if item.id not in verdicts and item.level <= highest_level:
                return item
    age = {id: index for index, id in enumerate(verdicts)}
    last = len(verdicts) - 1
    return min(items, key=lambda i: (age[i.id] == last, verdicts[i.id] == Verdict.RIGHT, age[i.id]))
