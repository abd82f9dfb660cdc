"""A drill in progress. It has no row: its form and its address carry everything."""

from dataclasses import dataclass, field

from django.http import QueryDict

from studyapp.grading.exercise import Exercise, Option, Part, Step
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
    done: list[Asked] = field(default_factory=list)
    pending: Asked | None = None  # None once every step has its answer.
    recalling: bool = False  # The learner words the pending recovery before seeing its options.
    own_words: dict[str, str] = field(default_factory=dict)

    @property
    def choices(self) -> dict[str, list[str]]:
        return {asked.step.name: asked.values for asked in self.done}

    @property
    def fields(self) -> list[tuple[str, str]]:
        """What must be sent again to get back here."""
        fields = [(name, value) for name, values in self.choices.items() for value in values]
        return fields + [(f"own-{name}", text) for name, text in self.own_words.items()]

    @property
    def done_in_part(self) -> list[Asked]:
        return [asked for asked in self.done if self.pending and asked.part is self.pending.part]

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

    def pending_in(self, other: Exercise) -> Asked | None:
        """The pending step in another language's version of the exercise, if this is one."""
        if self.pending is None or other is self.exercise:
            return None
        part = other.parts[self.exercise.parts.index(self.pending.part)]
        step = other.steps[len(self.done)]
        options = [option for shown in self.pending.options if (option := step.option(shown.id))]
        return Asked(part, step, options, [])

    def reopen_last_step(self) -> None:
        self.pending = self.done.pop()


def resume(exercise: Exercise, seed: str, data: QueryDict, recall_first: bool = False) -> Attempt:
    """Follow `data` through the steps, up to the first that it doesn't properly answer."""
    attempt = Attempt(exercise)
    for part in exercise.parts:
        for step in part.steps:
            asked = Asked(part, step, in_order(step, seed), data.getlist(step.name))
            if step.role == "recovery" and asked.own_words_name in data:
                words = " ".join(str(data[asked.own_words_name]).replace("\0", " ").split())
                attempt.own_words[step.name] = words[:LONGEST_OWN_WORDS]
            if not is_complete(step, asked.values):
                attempt.pending = asked
                attempt.recalling = (
                    recall_first and step.role == "recovery" and step.name not in attempt.own_words
                )
                return attempt
            attempt.done.append(asked)
    return attempt
