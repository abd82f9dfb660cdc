"""Planning the rounds of the next few days. None is stored until one of its answers arrives."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import timedelta
from math import ceil
from random import Random
from uuid import UUID

from django.core import signing

from studyapp.catalog.items import Item
from studyapp.catalog.lessons import Lesson
from studyapp.drills.recording import marked_answer
from studyapp.drills.serving import exercise_for
from studyapp.progress.agenda import Agenda
from studyapp.progress.models import Round
from studyapp.progress.planning import SHORTEST_ROUND, Entries, Planner
from studyapp.progress.rounds import is_first_round

DAYS = 3
FEWEST_ROUNDS_A_DAY = 2
MOST_ITEMS = 150
FIELD = "plan"  # Of each form of a planned round.


@dataclass
class OfflinePlanner(Planner):
    """Offers no investigation, and no item twice: all the rounds may be played on one journey."""

    used: set[str] = field(default_factory=set)

    def another(self, items: Iterable[Item]) -> Item | None:
        return super().another(i for i in items if not i.case and i.id not in self.used)


def plan_rounds(
    agenda: Agenda, taught: frozenset[Lesson] | None, used: set[str], random: Random
) -> list[Round]:
    """Each round is planned as if the earlier ones had been answered rightly, on their day."""
    size, state, used = agenda.learner.round_size, deepcopy(agenda.state), set(used)
    a_day = max(FEWEST_ROUNDS_A_DAY, ceil(agenda.plan.target / size))
    rounds: list[Round] = []
    for number in range(min(DAYS * a_day, MOST_ITEMS // size)):
        then = replace(agenda, state=state, now=agenda.now + timedelta(days=number // a_day))
        is_first = number == 0 and is_first_round(agenda)
        entries = _entries(OfflinePlanner(then, random, taught=taught, used=used), is_first)
        if len(entries) < SHORTEST_ROUND:  # The lessons that open more are on the device too.
            entries = _entries(OfflinePlanner(then, random, used=used), is_first)
        if entries:
            rounds.append(Round(entries=entries))
        for item_id, _reason in entries:
            used.add(item_id)
            _suppose_right(then, item_id)
    return rounds


def _entries(planner: Planner, is_first: bool) -> Entries:
    size = planner.agenda.learner.round_size
    return planner.first_round(size) if is_first else planner.daily_round(size)


def _suppose_right(agenda: Agenda, item_id: str) -> None:
    served = exercise_for(agenda.catalog, agenda.catalog.items[item_id])
    exercise = served.exercise("en")
    keys = {step.name: [key.id for key in step.keys][: step.count] for step in exercise.steps}
    answer = marked_answer(agenda.learner, "", served.digest, exercise, keys, agenda.now)
    for part in answer.result.parts:
        if part.part.skill:
            agenda.state.schedule.review(part, "", agenda.today)


def signed_plan(round: Round) -> str:
    return signing.dumps(round.entries, salt=f"plan:{round.id}", compress=True)


def planned_round(round_id: UUID, plan: str) -> Round:
    """The round that `signed_plan` was given, not stored. Raises BadSignature."""
    return Round(id=round_id, entries=signing.loads(plan, salt=f"plan:{round_id}"))
