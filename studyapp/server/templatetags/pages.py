"""Tags and filters that every template may use without loading them."""

from functools import lru_cache

from django import template
from django.conf import settings
from django.urls import reverse, translate_url
from django.utils.safestring import SafeString, mark_safe

from studyapp.catalog.markup import rendering
from studyapp.catalog.tables.rows import Row
from studyapp.server.language import page_language

register = template.Library()


@register.simple_tag
def setting(name: str) -> object:
    """A tag, since error pages and mails are rendered without context processors."""
    return getattr(settings, name)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(rendering.render(text, page_language()))


@register.filter
def inline(text: str) -> SafeString:
    """One line of Markdown."""
    return mark_safe(rendering.render_inline(text))


@register.filter
def cell(row: Row, key: str) -> SafeString:
    """A row's words, in the page's language."""
    return inline(row.words(key, page_language()))


@register.filter
def row_label(row: Row) -> SafeString:
    return inline(row.label(page_language()))


@register.filter
def row_url(ref: str) -> str:
    """The address of the row table/id."""
    table, _, id = ref.partition("/")
    return reverse("reference:table", args=[table], fragment=id)


@register.filter
def in_language(path: str, language: str) -> str:
    """The same page in `language`, or the home page if there is no such page."""
    route, mark, query = path.partition("?")
    translated = _translated(route, page_language(), language)
    return translated + mark + query if translated.startswith(f"/{language}/") else f"/{language}/"


@lru_cache(maxsize=1024)
def _translated(path: str, active_language: str, language: str) -> str:
    """Every page's header asks, and Django tries the routes one by one."""
    return translate_url(path, language)


@register.filter
def clock(seconds: float) -> str:
    """A duration as minutes:seconds."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
