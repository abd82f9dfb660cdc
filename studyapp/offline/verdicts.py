"""An item's feedback on every possible answer, for static/offline/marking.js to pick from."""

from weakref import WeakKeyDictionary

from django.template.loader import render_to_string
from msgspec import Struct

from studyapp.catalog.catalog import Catalog
from studyapp.drills.feedback import feedback
from studyapp.drills.models import Verdict
from studyapp.drills.serving import LocalizedExercise
from studyapp.grading.exercise import Step
from studyapp.server.language import page_language


class OptionKey(Struct, omit_defaults=True):
    id: str
    key: bool = False
    credit: bool = False
    addresses: str = ""  # The class that it names, or that it is the recovery of.
    belief: str = ""


class StepKey(Struct):
    name: str
    role: str
    count: int
    typed: bool
    options: list[OptionKey]


class Verdicts(Struct):
    parts: list[list[StepKey]]
    html: str  # Each piece is in a <template> that names when it shows.


_rendered: WeakKeyDictionary[Catalog, dict[tuple[str, str, str], Verdicts]] = WeakKeyDictionary()


def verdicts_for(catalog: Catalog, served: LocalizedExercise, lesson_url: str = "") -> Verdicts:
    """With a `lesson_url`, the item is a check in that lesson."""
    cache, key = _rendered.setdefault(catalog, {}), (served.digest, page_language(), lesson_url)
    if key not in cache:
        cache[key] = _render(served, lesson_url)
    return cache[key]


def _render(served: LocalizedExercise, lesson_url: str) -> Verdicts:
    exercise = served.exercise(page_language())
    context = {
        "exercise": exercise,
        "feedback": feedback(exercise, {}),
        "verdicts": Verdict.choices,
        "embedded": bool(lesson_url),
        "lesson_url": lesson_url,
    }
    html = render_to_string("offline/feedback.html", context).strip()
    return Verdicts([list(map(step_key, part.steps)) for part in exercise.parts], html)


def step_key(step: Step) -> StepKey:
    options = [
        OptionKey(
            option.id,
            option.key,
            option.earns_credit,
            option.addresses.id if option.addresses else "",
            option.misconception.id if option.misconception else "",
        )
        for option in step.options
    ]
    return StepKey(step.name, step.role, step.count, step.typed, options)
