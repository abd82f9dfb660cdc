"""What one learner has to do today, and in the days to come."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from itertools import chain, zip_longest
from math import ceil

from studyapp.accounts.models import Learner
from studyapp.catalog.catalog import Catalog

from .profiles import State
from .schedule import day_of


@lru_cache(maxsize=2)
def syllabus(catalog: Catalog) -> tuple[str, ...]:
    """Every skill, in the order of the tables: two classes, then a table fact."""
    skills = [ref for ref in catalog.tables.by_ref if ref in catalog.items_by_skill]
    classes = [skill for skill in skills if skill.startswith("classes/")]
    # One fact from each table in turn, so that a round isn't all statuses.
    by_table = [
        [s for s in skills if s.startswith(f"{id}/")] for id in catalog.tables if id != "classes"
    ]
    facts = filter(None, chain.from_iterable(zip_longest(*by_table)))
    return tuple(filter(None, chain.from_iterable(zip_longest(classes[::2], classes[1::2], facts))))


@dataclass(frozen=True)
class Agenda:
    catalog: Catalog
    state: State
    learner: Learner
    now: datetime

    @cached_property
    def today(self) -> date:
        return day_of(self.now, self.learner.zone)

    @cached_property
    def exam(self) -> date | None:
        """The exam's date, while it is still ahead."""
        exam = self.learner.exam_date
        return exam if exam and exam > self.today else None

    @cached_property
    def due_days(self) -> dict[str, date]:
        """By skill, soonest first."""
        schedule = self.state.schedule
        days = {s: schedule.due_day(s, self.exam) for s in schedule.cards if self._can_return(s)}
        return dict(sorted(days.items(), key=lambda entry: entry[1]))

    def _can_return(self, skill: str) -> bool:
        items = self.catalog.items_by_skill.get(skill, ())
        if len(items) != 1:
            return bool(items)
        # A skill's only item would test memory of its story, so it returns only until it is right.
        seen = self.state.schedule.items.get(items[0].id)
        return seen is None or seen.verdict != "right"

    @cached_property
    def due(self) -> list[str]:
        """A confident error first, since its week is running; then the longest overdue."""
        skills = [skill for skill, day in self.due_days.items() if day <= self.today]
        return sorted(skills, key=lambda s: not self.state.schedule.cards[s].confident_error)

    @cached_property
    def unseen(self) -> list[str]:
        return [skill for skill in syllabus(self.catalog) if skill not in self.state.schedule.cards]

    @property
    def live_beliefs(self) -> list[str]:
        known = self.catalog.tables.rows("misconceptions")
        return [id for id in self.state.summary.live_beliefs if id in known]

    @property
    def done_today(self) -> int:
        return self.state.summary.answers_on(self.today)

    @property
    def days_left(self) -> int:
        return (self.exam - self.today).days if self.exam else 0

    @property
    def work_left(self) -> int:
        """Answers needed for every skill to be seen, and every review done, before the exam."""
        return len(self.unseen) + sum(day < (self.exam or day) for day in self.due_days.values())

    @cached_property
    def daily_target(self) -> int:
        if not self.exam:
            return 0
        # As of this morning, so that the target doesn't move while the learner works towards it.
        morning = replace(self, state=State(self.state.schedule.at_start_of(self.today)))
        reviews_of_new = len(morning.unseen)
        return ceil((morning.work_left + reviews_of_new) / self.days_left)

    def forecast(self, days: int) -> list[tuple[date, int]]:
        counts = Counter(max(day, self.today) for day in self.due_days.values())
        return [(day, counts[day]) for day in (self.today + timedelta(n) for n in range(days))]
