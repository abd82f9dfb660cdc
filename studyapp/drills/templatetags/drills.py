from django import template
from django.utils.translation import gettext_lazy as _

from studyapp.drills.models import Answer
from studyapp.drills.selection import KIND_NAMES
from studyapp.server.language import page_language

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
}


@register.filter
def role_name(role: str) -> str:
    return str(_ROLES[role][0])


@register.filter
def role_prompt(role: str) -> str:
    return str(_ROLES[role][1])


@register.filter
def kind_name(kind: str) -> str:
    return str(KIND_NAMES.get(kind, kind))


@register.filter
def title_of(answer: Answer) -> str:
    return answer.exercise(page_language()).title


@register.filter
def line_number(option_id: str) -> str:
    return option_id.removeprefix("line-")
