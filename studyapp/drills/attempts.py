"""A drill in progress. It has no row: its form and its address carry the choices so far."""

from dataclasses import dataclass, field

from django.http import QueryDict

from studyapp.grading.exercise import Exercise, Option, Part, Step
from studyapp.grading.investigation import LOOKS, Route
from studyapp.grading.options import in_order
from studyapp.grading.verdict import is_complete

LONGEST_OWN_WORDS = 300


@dataclass(frozen=True)
class Asked:
    """One step, as the form shows it."""

    part: Part
    step: Step
    options: list[Option]
    values: list[str]

    @property
    def own_words_name(self) -> str:
        return f"own-{self.step.name}"


@dataclass
class Attempt:
    exercise: Exercise
    recall_first: bool = False
    asked: list[Asked] = field(default_factory=list)  # Every step, in this attempt's shuffle.
    done: list[Asked] = field(default_factory=list)
    pending: Asked | None = None  # None once every step has its answer.
    recalling: bool = False  # The learner words the pending recovery before seeing its options.
    own_words: dict[str, str] = field(default_factory=dict)
    reopened: bool = False  # The learner has just come back to the pending step.
    # What was ticked on steps that the learner went back from. They are asked again, ticked.
    earlier_ticks: dict[str, list[str]] = field(default_factory=dict)
    route: Route | None = None  # In an investigation.

    @property
    def choices(self) -> dict[str, list[str]]:
        choices = {asked.step.name: asked.values for asked in self.done}
        return choices | {LOOKS: self.route.ids} if self.route else choices

    @property
    def fields(self) -> list[tuple[str, str]]:
        """What must be sent again to get back here."""
        fields = [(asked.step.name, value) for asked in self.done for value in asked.values]
        for name, values in self.earlier_ticks.items():
            fields += [(f"was-{name}", value) for value in values]
        return fields + [(f"own-{name}", text) for name, text in self.own_words.items()]

    @property
    def is_untouched(self) -> bool:
        has_ticks = any(asked.values for asked in self.asked)
        return not (has_ticks or self.own_words or self.reopened)

    @property
    def done_in_part(self) -> list[Asked]:
        return [asked for asked in self.done if self.pending and asked.part is self.pending.part]

    @property
    def previous(self) -> Asked | None:
        return self.done[-1] if self.done else None

    @property
    def number(self) -> int:
        return len(self.done) + 1

    @property
    def is_last_step(self) -> bool:
        return self.number == len(self.exercise.steps) and not self.recalling

    @property
    def screen(self) -> str:
        """Names what is being asked, so that a form sent without its answer can be told so."""
        if self.pending is None:
            return ""
        return self.pending.own_words_name if self.recalling else self.pending.step.name

    def has_passed(self, screen: str | None) -> bool:
        return not screen or any(name == screen for name, _ in self.fields)

    def reopen_last_step(self) -> None:
        self.pending = self.done.pop()


def resume(exercise: Exercise, seed: str, data: QueryDict, recall_first: bool = False) -> Attempt:
    """Follow `data` through the steps, up to the first that it reopens or doesn't answer."""
    attempt = Attempt(exercise, recall_first)
    for part in exercise.parts:
        for step in part.steps:
            sent = data.getlist(step.name)
            ticks = sent or data.getlist(f"was-{step.name}")
            asked = Asked(part, step, in_order(step, seed), ticks)
            attempt.asked.append(asked)
            if step.role == "recovery" and asked.own_words_name in data:
                words = " ".join(str(data[asked.own_words_name]).replace("\0", " ").split())
                attempt.own_words[step.name] = words[:LONGEST_OWN_WORDS]
            is_reopened = data.get("reopen") == step.name
            if attempt.pending is None and is_complete(step, sent) and not is_reopened:
                attempt.done.append(asked)
                continue
            if is_complete(step, ticks):
                attempt.earlier_ticks[step.name] = ticks
            if attempt.pending is None:
                attempt.pending, attempt.reopened = asked, is_reopened
                attempt.recalling = (
                    recall_first and step.role == "recovery" and step.name not in attempt.own_words
                )
    return attempt
