"""Links that lead nowhere. The file is still served, but the checker fails."""

from collections.abc import Collection, Iterable

from django.urls import is_valid_path
from django.utils.translation import gettext_lazy as _
from django.utils.translation import override

from . import LANGUAGES
from .catalog import Catalog
from .document import Document, Link
from .problems import Problem, Report, suggest


def dead_links(documents: Iterable[Document], catalog: Catalog) -> list[Problem]:
    embedded = {
        (text.path, sample.line)
        for lesson in catalog.lessons.values()
        for text in lesson.texts.values()
        for block in text.blocks
        for sample in block.samples
    }
    problems: list[Problem] = []
    for document in documents:
        report = Report(document.path, problems)
        for link in document.links:
            if (document.path, link.line) in embedded:
                _expect(link.address[1:], catalog.samples, link, report)
            else:
                _check(link, catalog, report)
    return problems


def _check(link: Link, catalog: Catalog, report: Report) -> None:
    page, _sign, anchor = link.address.partition("#")
    page = page.partition("?")[0]
    match page.strip("/").split("/"):
        case [language, *_rest] if language not in LANGUAGES:
            _expect(page, (), link, report)
        case [_language, "reference", id]:
            if _expect(id, catalog.tables, link, report) and anchor:
                _expect(anchor, catalog.tables.rows(id), link, report)
        case [language, "guide", id]:
            if _expect(id, catalog.lessons, link, report) and anchor:
                chapters = catalog.lessons[id].text_in(language).chapters
                _expect(anchor, [chapter.anchor for chapter in chapters], link, report)
        case [_language, "drills", id]:
            _expect(id, catalog.items, link, report)
        case [language, *_rest]:
            with override(language):
                if not is_valid_path(page.rstrip("/") + "/"):
                    _expect(page, (), link, report)


def _expect(id: str, ids: Collection[str], link: Link, report: Report) -> bool:
    if id not in ids:
        hint = suggest(id, ids) or _("Link to a content file, a page of the site or a full URL.")
        report.error(link.line, _("dead link “{link}”. {hint}"), link=link.written, hint=hint)
    return id in ids
