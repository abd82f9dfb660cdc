"""What one learner has to do today, and in the days to come."""

from collections import Counter
from dataclasses import dataclass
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
        """By skill, soonest first. A skill with one item would only test memory of that item."""
        schedule, zone = self.state.schedule, self.learner.zone
        days = {
            skill: schedule.due_day(skill, zone, self.exam)
            for skill in schedule.cards
            if len(self.catalog.items_by_skill.get(skill, ())) > 1
        }
        return dict(sorted(days.items(), key=lambda entry: entry[1]))

    @cached_property
    def due(self) -> list[str]:
        """A confident error first, since its week is running; then the longest overdue."""
        skills = [skill for skill, day in self.due_days.items() if day <= self.today]
        return sorted(skills, key=lambda s: self.state.schedule.cards[s].confident_error_at is None)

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

    @property
    def daily_target(self) -> int:
        if not self.exam:
            return 0
        # A new skill needs its review too, and counting today's answers keeps the target steady.
        reviews_of_new = len(self.unseen) if self.days_left > 2 else 0
        return ceil((self.work_left + reviews_of_new + self.done_today) / self.days_left)

    def forecast(self, days: int) -> list[tuple[date, int]]:
        counts = Counter(max(day, self.today) for day in self.due_days.values())
        return [(day, counts[day]) for day in (self.today + timedelta(n) for n in range(days))]
