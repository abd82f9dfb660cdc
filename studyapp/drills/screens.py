"""An attempt's steps as HTML: the pending one for its form, and the others for static/steps.js.

Words are rendered once for each exercise and language. A request only puts the options in order.
"""

from dataclasses import dataclass
from functools import lru_cache

from django.template.loader import render_to_string

from studyapp.grading.exercise import Exercise
from studyapp.server.language import page_language

from .attempts import Asked, Attempt
from .models import Confidence

# Marks left by the templates. No content can spell them, since it escapes either `<` or `"`.
OPTION = '<!--"option"-->'  # Before each option, and after the last.
NUMBER = '<!--"number"-->'


@dataclass(frozen=True)
class Layout:
    """What the page around the steps asks of them."""

    embedded: bool = False  # The page holds other questions.
    asks_confidence: bool = False
    english: Exercise | None = None  # To show beside a translation.


@dataclass(frozen=True)
class BlankScreen:
    """A step, or the learner's own words before it, with nothing chosen and nothing shuffled."""

    name: str
    step_index: int
    question: str
    english: str
    evidence: str  # Empty if it is the same as on the screen before.


def pending_question(attempt: Attempt, layout: Layout, refused: bool, confidence: str) -> str:
    if attempt.is_untouched and not refused and not confidence:
        html = _screens_of(attempt, layout)[0].question
    else:
        html = _question(attempt, layout, refused, confidence)
    return _in_order(html, attempt.asked[len(attempt.done)])


def pending_english(attempt: Attempt, layout: Layout) -> str:
    if layout.english is None:
        return ""
    screen = next(one for one in _screens_of(attempt, layout) if one.name == attempt.screen)
    return _in_order(screen.english, attempt.asked[screen.step_index])


def for_script(attempt: Attempt, layout: Layout) -> list[dict[str, str]]:
    """Every screen in turn. The pending one is only named, since the page holds it."""
    screens: list[dict[str, str]] = []
    for blank in _screens_of(attempt, layout):
        asked = attempt.asked[blank.step_index]
        screen = {"name": blank.name}
        if blank.name != attempt.screen:
            screen["question"] = _in_order(blank.question, asked)
            screen["english"] = _in_order(blank.english, asked)
        if blank.evidence and (screens or blank.name != attempt.screen):
            screen["evidence"] = blank.evidence
        screens.append(screen)
    return screens


def _in_order(html: str, asked: Asked) -> str:
    if OPTION not in html:
        return html
    before, *options, after = html.split(OPTION)
    by_id = dict(zip((option.id for option in asked.step.options), options, strict=True))
    shown = [by_id[option.id].replace(NUMBER, str(n)) for n, option in enumerate(asked.options, 1)]
    return "".join([before, *shown, after])


def _screens_of(attempt: Attempt, layout: Layout) -> list[BlankScreen]:
    return _blank_screens(attempt.exercise, attempt.recall_first, layout, page_language())


@lru_cache(maxsize=1024)
def _blank_screens(
    exercise: Exercise, recall_first: bool, layout: Layout, language: str
) -> list[BlankScreen]:
    """An exercise is compared by value, so an edited one is rendered anew."""
    asked = _unshuffled(exercise)
    screens = []
    last_read = None
    for index, pending in enumerate(asked):
        is_recalled = recall_first and pending.step.role == "recovery"
        for recalling in (True, False) if is_recalled else (False,):
            attempt = Attempt(exercise, done=asked[:index], pending=pending, recalling=recalling)
            read = (pending.part, pending.step.stem)
            screen = BlankScreen(
                attempt.screen,
                index,
                _question(attempt, layout),
                _english(layout.english, attempt) if layout.english else "",
                _evidence(exercise, pending) if read != last_read else "",
            )
            screens.append(screen)
            last_read = read
    return screens


def _unshuffled(exercise: Exercise) -> list[Asked]:
    return [
        Asked(part, step, list(step.options), []) for part in exercise.parts for step in part.steps
    ]


def _question(attempt: Attempt, layout: Layout, refused: bool = False, confidence: str = "") -> str:
    context = {
        "exercise": attempt.exercise,
        "attempt": attempt,
        "embedded": layout.embedded,
        "confidences": Confidence.choices if layout.asks_confidence else (),
        "confidence": confidence,
        "refused": refused,
    }
    return render_to_string("drills/question.html", context)


def _english(english: Exercise, attempt: Attempt) -> str:
    index = len(attempt.done)
    asked = _unshuffled(english)[index]
    options = [asked.step.option(option.id) for option in attempt.exercise.steps[index].options]
    context = {"english": asked, "options": options, "recalling": attempt.recalling}
    return render_to_string("drills/english.html", context)


def _evidence(exercise: Exercise, asked: Asked) -> str:
    return render_to_string("drills/evidence.html#passage", {"exercise": exercise, "asked": asked})
