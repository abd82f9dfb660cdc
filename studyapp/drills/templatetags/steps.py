"""The steps of the `attempt` in a template's context, as `DrillView` gives it."""

import json
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from studyapp.drills import screens

register = template.Library()


@register.simple_tag(takes_context=True)
def hidden_fields(context: template.Context) -> SafeString:
    inputs = [
        f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
        for name, value in context["fields"]
    ]
    return mark_safe("".join(inputs))


@register.simple_tag(takes_context=True)
def pending_question(context: template.Context) -> SafeString:
    refused, confidence = bool(context.get("refused")), context.get("confidence") or ""
    html = screens.pending_question(context["attempt"], _layout(context), refused, confidence)
    return mark_safe(html)


@register.simple_tag(takes_context=True)
def english_wording(context: template.Context) -> SafeString:
    return mark_safe(screens.pending_english(context["attempt"], _layout(context)))


@register.simple_tag(takes_context=True)
def other_steps(context: template.Context) -> SafeString:
    """Goes right after the form. In an attribute, no parser takes them for more fields."""
    data = json.dumps(screens.for_script(context["attempt"], _layout(context)), ensure_ascii=False)
    return mark_safe(f'<template data-screens="{escape(data)}"></template>')


def _layout(context: template.Context) -> screens.Layout:
    if context.get("embedded"):
        return screens.Layout(embedded=True)
    return screens.Layout(False, bool(context.get("asks_confidence")), context.get("english"))
