"""What the feedback templates need, for an answer that is stored or only previewed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from studyapp.catalog.markup.cues import highlight
from studyapp.grading.exercise import Exercise, Misconception, Option, Part
from studyapp.grading.verdict import Choices, GradeResult, Mark, grade

from .debrief import Debrief, debrief
from .models import Answer, Verdict
from .reasons import with_translated_reasons


@dataclass(frozen=True)
class MarkedStep:
    mark: Mark
    options: list[Option]  # Those to explain, in the order shown.
    own_words: str

    @property
    def truths(self) -> tuple[Option, ...]:
        """The keys, then whatever else the learner chose that is accepted too."""
        return (*self.mark.step.keys, *(option for option in self.mark.chosen if option.also))

    @property
    def slips(self) -> list[Option]:
        return [option for option in self.mark.chosen if not option.earns_credit]


@dataclass(frozen=True)
class MarkedPart:
    part: Part
    evidence: str  # The body, with its cues highlighted.
    steps: list[MarkedStep]

    @property
    def wrong_steps(self) -> list[MarkedStep]:
        return [step for step in self.steps if not step.mark.right]

    @property
    def misconceptions(self) -> list[Misconception]:
        return list({m.id: m for step in self.steps for m in step.mark.misconceptions}.values())

    @property
    def has_options(self) -> bool:
        """Whether there is more to explain than a typed answer and its key."""
        return any(not step.mark.step.typed for step in self.steps)


@dataclass(frozen=True)
class Feedback:
    exercise: Exercise
    result: GradeResult
    parts: list[MarkedPart]

    @property
    def debrief(self) -> Debrief | None:
        return debrief(self.result.route) if self.result.route else None

    @property
    def verdict_label(self) -> str:
        return str(Verdict(self.result.verdict).label)


def feedback_on(answer: Answer, language: str) -> Feedback:
    exercise = with_translated_reasons(answer, language)
    return feedback(exercise, answer.choices, answer.shown, answer.own_words)


def misconceptions_in(answers: Iterable[Answer], language: str) -> list[Misconception]:
    results = (grade(answer.exercise(language), answer.choices) for answer in answers)
    return list({m.id: m for result in results for m in result.misconceptions}.values())


def feedback(
    exercise: Exercise,
    choices: Choices,
    shown: Mapping[str, Sequence[str]] | None = None,
    own_words: Mapping[str, str] | None = None,
) -> Feedback:
    result = grade(exercise, choices)
    parts = [
        MarkedPart(
            marked.part,
            _highlighted(marked.part.body, marked.part.cues),
            [
                MarkedStep(
                    mark,
                    _to_explain(mark, (shown or {}).get(mark.step.name, ())),
                    (own_words or {}).get(mark.step.name, ""),
                )
                for mark in marked.marks
            ],
        )
        for marked in result.parts
    ]
    return Feedback(exercise, result, parts)


_highlighted = lru_cache(maxsize=1024)(highlight)


def _to_explain(mark: Mark, order: Sequence[str]) -> list[Option]:
    step = mark.step
    if step.typed:
        return [option for option in step.options if option.key or option in mark.chosen]
    options = [option for id in order if (option := step.option(id))] or list(step.options)
    if step.role == "line":
        # The whole listing is already on the page, as the evidence.
        return [option for option in options if option.key or option.why or option in mark.chosen]
    return options
