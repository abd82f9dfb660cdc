from dataclasses import dataclass

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from studyapp.catalog import live
from studyapp.catalog.markup.evidence import hanging
from studyapp.drills.feedback import MarkedStep
from studyapp.drills.listing import LISTED_KINDS, listed_kind
from studyapp.grading.exercise import Exercise, Option, Part
from studyapp.server.language import page_language
from studyapp.server.templatetags.fragments import cached_include

register = template.Library()

# For each role of a step: its name, and the question that it asks.
_ROLES = {
    "layer": (_("Layer"), _("Which layer failed?")),
    "class": (_("Class"), _("Which class of failure is it?")),
    "recovery": (_("Recovery"), _("Which recovery applies?")),
    "choice": (_("Answer"), _("Your answer")),
    "step": (_("First divergence"), _("Which is the first step that goes wrong?")),
    "line": (_("Faulty line"), _("Which line is at fault?")),
    "fix": (_("Fix"), _("Which change fixes it?")),
    "proof": (_("Proof"), _("How would you prove the fix?")),
}


@register.filter
def role_name(role: str) -> str:
    return str(_ROLES[role][0])


@register.filter
def role_prompt(role: str) -> str:
    return str(_ROLES[role][1])


@register.filter
def kind_name(kind: str) -> str:
    return str(LISTED_KINDS.get(kind, kind))


@register.filter
def is_long(exercise: Exercise) -> bool:
    """Whether it has enough to read to fill a column beside the question."""
    if any(step.role == "line" for step in exercise.steps):
        return False  # Its options are the evidence.
    texts = [exercise.introduction, *(part.body for part in exercise.parts)]
    return bool(exercise.places) or any("<pre" in text for text in texts)


@register.simple_tag
def explained_options(explained: MarkedStep) -> SafeString:
    step, chosen = explained.mark.step, explained.mark.chosen
    items = [
        cached_include("drills/option.html", option=option, step=step, chosen=option in chosen)
        for option in explained.options
    ]
    return mark_safe("".join(items))


@register.filter
def code_line(option: Option) -> SafeString:
    return mark_safe(hanging(option.label))


@register.filter
def line_number(option_id: str) -> str:
    return option_id.removeprefix("line-")


# An answer's snapshot outlives any edit, so what follows is looked up in today's course.


@dataclass(frozen=True)
class LessonLink:
    url: str
    title: str


@register.filter
def lesson_link(ref: str) -> LessonLink | None:
    """To the lesson that teaches the row table/id."""
    lesson = live.current().lesson_teaching(ref)
    if lesson is None:
        return None
    title = lesson.text_in(page_language()).title
    return LessonLink(reverse("reference:lesson", args=[lesson.id]), title)


@register.simple_tag
def lessons_behind(part: Part) -> list[LessonLink]:
    """Those that teach a part's class and recovery, or the fact that it rests on."""
    keys = [key.row for step in part.steps for key in step.keys]
    return list(dict.fromkeys(filter(None, map(lesson_link, [part.skill, *keys]))))


@register.filter
def kind_of(exercise: Exercise) -> str:
    return kind_name(listed_kind(exercise.id, exercise.kind, live.current()))


@register.filter
def case_with_other_causes(exercise: Exercise) -> str:
    """The case of an investigation whose opening may hide another cause, or else nothing."""
    catalog = live.current()
    item = catalog.items.get(exercise.id) if exercise.places else None
    if item and any(other.case == item.case and other is not item for other in catalog.authored):
        return item.case
    return ""


@register.filter
def in_short(ref: str) -> str:
    row = live.current().row(ref)
    return row.words("in-short", page_language()) if row else ""


@register.filter
def real_string(option: Option) -> str:
    """The string that a near miss looks like."""
    row = live.current().row(f"near-misses/{option.id}") if option.near_miss else None
    return row.value("real-string") if row else ""
