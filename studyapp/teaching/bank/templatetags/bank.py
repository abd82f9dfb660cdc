from django import template
from django.template import Context
from django.utils.formats import number_format
from django.utils.html import escape
from django.utils.safestring import SafeString

from studyapp.accounts.guests import learner_of
from studyapp.catalog import live
from studyapp.drills.models import Answer
from studyapp.server.language import page_language
from studyapp.server.templatetags.pages import inline
from studyapp.teaching.bank.models import Correction

register = template.Library()


@register.simple_tag(takes_context=True)
def unread_corrections(context: Context) -> list[Correction]:
    """Newest first."""
    if not (learner := learner_of(context["request"])):
        return []
    unread = learner.corrections.filter(dismissed=False, answer__is_withheld=False)
    return list(unread.select_related("answer").order_by("-pk"))


@register.filter
def each_answer_once(corrections: list[Correction]) -> list[Correction]:
    """The oldest correction of each answer, which holds the verdict that the learner knows."""
    return list({correction.answer_id: correction for correction in corrections}.values())


@register.filter
def latest_correction(answer: Answer | None) -> Correction | None:
    if answer and answer.regraded:
        return answer.corrections.order_by("pk").last()
    return None


@register.filter
def is_in_course(item_id: str) -> bool:
    return item_id in live.current().items


@register.filter
def item_caption(item_id: str) -> SafeString:
    item = live.current().with_private.items.get(item_id)
    return inline(item.caption(page_language())) if item else escape(item_id)


@register.filter
def coefficient(value: float | None) -> str:
    if value is None:
        return "–"
    return number_format(round(value, 2) + 0.0, 2).replace("-", "−")  # Adding 0 turns −0 into 0.
