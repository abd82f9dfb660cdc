"""Marking a learner's choices."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from .exercise import Exercise, Misconception, Option, Part, Step
from .investigation import LOOKS, Route

Verdict = Literal["right", "partly", "wrong"]
Choices = Mapping[str, Sequence[str]]  # By step name: the options' ids, or the text typed.

LONGEST_TYPED = 100
_FORGIVEN = re.compile(r"""[\s"'`“”‘’«»]""")
_NEAR = 0.85  # How alike a typed string and the key must be to count as a near miss.


@dataclass(frozen=True)
class Mark:
    step: Step
    chosen: tuple[Option, ...]
    right: bool
    typed: str = ""
    near_miss: bool = False
    # The recovery fits the class that the learner wrongly chose: one mistake, not two.
    follows_diagnosis: bool = False

    @property
    def misconceptions(self) -> list[Misconception]:
        wrong = [] if self.follows_diagnosis else [o for o in self.chosen if not o.earns_credit]
        return [option.misconception for option in wrong if option.misconception]


@dataclass(frozen=True)
class PartResult:
    part: Part
    marks: tuple[Mark, ...]

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.marks)


@dataclass(frozen=True)
class GradeResult:
    parts: tuple[PartResult, ...]
    route: Route | None = None  # In an investigation.

    @property
    def marks(self) -> list[Mark]:
        return [mark for part in self.parts for mark in part.marks]

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.marks)

    @property
    def first_wrong(self) -> Mark | None:
        return next((mark for mark in self.marks if not mark.right), None)

    @property
    def misconceptions(self) -> list[Misconception]:
        revealed = [m for mark in self.marks for m in mark.misconceptions]
        revealed += self.route.misconceptions if self.route else []
        return list({m.id: m for m in revealed}.values())

    @property
    def unsupported(self) -> bool:
        """Whether this diagnosis was made without the deciding evidence, and so is a guess."""
        return self.route is not None and not self.route.has_deciding_evidence


def is_complete(step: Step, values: Sequence[str]) -> bool:
    """Whether `values` answer the step: the right number of options, all of them offered."""
    if step.typed:
        text = "".join(" ".join(value.split()) for value in values)
        return (
            len(values) == 1
            and 0 < len(values[0]) <= LONGEST_TYPED
            and bool(text)
            and text.isprintable()
        )
    return len(values) == len(set(values)) == step.count and all(map(step.option, values))


def grade(exercise: Exercise, choices: Choices) -> GradeResult:
    """Mark each step. One that was left unanswered is wrong."""
    parts = []
    for part in exercise.parts:
        marks: list[Mark] = []
        for step in part.steps:
            values = choices.get(step.name, ())
            marks.append(_mark_typed(step, values) if step.typed else _mark(step, values, marks))
        parts.append(PartResult(part, tuple(marks)))
    route = Route.through(exercise, choices.get(LOOKS, ())) if exercise.places else None
    return GradeResult(tuple(parts), route)


def _mark(step: Step, values: Sequence[str], earlier: Sequence[Mark]) -> Mark:
    chosen = tuple(option for option in step.options if option.id in values)
    right = len(chosen) == step.count and all(option.earns_credit for option in chosen)
    misdiagnosed = {
        o.id for m in earlier if m.step.role == "class" and not m.right for o in m.chosen
    }
    follows = not right and any(o.addresses and o.addresses.id in misdiagnosed for o in chosen)
    return Mark(step, chosen, right, follows_diagnosis=follows)


def _mark_typed(step: Step, values: Sequence[str]) -> Mark:
    typed = "".join(values).strip()
    # A space may stand for an underscore, or be a slip.
    words = _FORGIVEN.sub(" ", typed.rstrip(".")).split()
    spellings = {_bare("".join(words)), _bare("_".join(words))}
    # A class may be named with its module.
    spellings |= {text.rpartition(".")[2] for text in spellings}
    chosen = tuple(option for option in step.options if option.id in spellings)[:1]
    if chosen:
        return Mark(step, chosen, chosen[0].earns_credit, typed, near_miss=chosen[0].near_miss)
    near = difflib.get_close_matches(_bare(typed), [key.id for key in step.keys], cutoff=_NEAR)
    return Mark(step, (), False, typed, near_miss=bool(near))


def _bare(text: str) -> str:
    return _FORGIVEN.sub("", text).casefold()


def _verdict(marks: Sequence[Mark]) -> Verdict:
    if all(mark.right for mark in marks):
        return "right"
    # Always answering "integration" does well on the layer, so the layer alone earns nothing.
    return "partly" if any(mark.right and mark.step.role != "layer" for mark in marks) else "wrong"
