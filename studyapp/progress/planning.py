"""Choosing the items of a round."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, cycle, islice
from math import ceil
from random import Random

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from studyapp.catalog.items import Item

from .agenda import Agenda

# Shares of a round.
FOR_MISCONCEPTIONS = 0.4
FOR_CONTRAST = 0.1
FOR_NEW = 0.2  # At least, so that a backlog never stops the course.
SHORTLIST = 8  # Unseen items compared, so that a larger bank takes no longer.


class Reason(TextChoices):
    MISCONCEPTION = "misconception", _("One of your misconceptions")
    DUE = "due", _("Due for review")
    NEW = "new", _("New")
    CONTRAST = "contrast", _("Easily confused")
    PRACTICE = "practice", _("Practice")
    AGAIN = "again", _("Second chance")


@dataclass
class Planner:
    agenda: Agenda
    random: Random
    chosen: dict[str, Reason] = field(default_factory=dict)  # By item.

    def daily_round(self, size: int) -> list[tuple[str, Reason]]:
        agenda, by_skill = self.agenda, self.agenda.catalog.items_by_skill
        new_share = max(
            FOR_NEW,
            len(agenda.unseen) / agenda.work_left if agenda.exam and agenda.work_left else 0,
        )
        beliefs = [
            agenda.catalog.items_by_row.get(f"misconceptions/{id}", ())
            for id in agenda.live_beliefs
        ]
        contrasts = ceil(size * FOR_CONTRAST)

        def skills(refs: Iterable[str]) -> Iterator[Sequence[Item]]:
            # Lazy, so that a skill is skipped if an item chosen meanwhile covers it.
            return (by_skill[ref] for ref in refs if ref in by_skill and ref not in self._skills())

        self._take(
            islice(cycle(beliefs), 2 * len(beliefs)),
            Reason.MISCONCEPTION,
            ceil(size * FOR_MISCONCEPTIONS),
        )
        self._take(
            skills(agenda.unseen),
            Reason.NEW,
            min(len(self.chosen) + ceil(size * new_share), size - contrasts),
        )
        self._take(self._untried_traps(), Reason.NEW, min(len(self.chosen) + 1, size - contrasts))
        self._take(skills(agenda.due), Reason.DUE, size - contrasts)
        self._take(
            skills(self._confusable()), Reason.CONTRAST, min(len(self.chosen) + contrasts, size)
        )
        self._take(skills(agenda.due), Reason.DUE, size)
        self._take(skills(agenda.unseen), Reason.NEW, size)
        self._take(skills(agenda.due_days), Reason.PRACTICE, size)
        return self.round_among(agenda.catalog.authored, size)

    def round_among(self, items: Sequence[Item], size: int) -> list[tuple[str, Reason]]:
        self._take([items] * size, Reason.PRACTICE, size)
        entries = list(self.chosen.items())
        self.random.shuffle(entries)
        return entries

    def another(self, items: Sequence[Item]) -> Item | None:
        """An item that isn't in the round: an unseen one, or else the one seen longest ago."""
        seen = self.agenda.state.schedule.items
        start = self.random.randrange(len(items) or 1)
        rotated = (items[index] for index in chain(range(start, len(items)), range(start)))
        unseen = (item for item in rotated if item.id not in seen and item.id not in self.chosen)
        if shortlist := list(islice(unseen, SHORTLIST)):
            # A misconception can be found only by offering its trap.
            return max(shortlist, key=lambda item: len(item.misconceptions - self._traps_met))
        others = (item for item in items if item.id not in self.chosen)
        return min(others, key=lambda item: seen[item.id].at, default=None)

    @cached_property
    def _traps_met(self) -> set[str]:
        items, seen = self.agenda.catalog.items, self.agenda.state.schedule.items
        return {trap for id in seen if id in items for trap in items[id].misconceptions}

    def _untried_traps(self) -> Iterator[Sequence[Item]]:
        catalog = self.agenda.catalog
        for id, row in catalog.tables.rows("misconceptions").items():
            if id not in self._traps_met:
                yield catalog.items_by_row.get(row.ref, ())

    def _take(self, pools: Iterable[Sequence[Item]], reason: Reason, until: int) -> None:
        for pool in pools:
            if len(self.chosen) >= until:
                return
            if item := self.another(pool):
                self.chosen[item.id] = reason

    def _skills(self) -> set[str]:
        return {skill for id in self.chosen for skill in self.agenda.catalog.items[id].skills}

    def _confusable(self) -> Iterator[str]:
        """Classes that this learner, and then most people, mistake for those in the round."""
        catalog = self.agenda.catalog
        classes = [
            failure_class for id in self.chosen for failure_class in catalog.items[id].classes
        ]
        for meant in classes:
            mistaken = self.agenda.state.summary.confusion.get(meant, {})
            yield from (f"classes/{id}" for id in sorted(mistaken, key=lambda id: -mistaken[id]))
        for meant in classes:
            rows = catalog.tables.where("distractors", "class", meant)
            yield from (f"classes/{row.value('choice')}" for row in rows)
