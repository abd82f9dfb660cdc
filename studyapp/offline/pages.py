"""Rendering pages for a device to keep. They hold no name, session or notice of whoever asked."""

import html
import re
from collections.abc import Iterable, Mapping

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import resolve

_TAG = re.compile(r"<(?:img|link|script)\s[^>]+>")
_FILE = re.compile(r'(?:src|href)="(/static/[^"]+|/\w\w/images/[^"]+)"')


def as_visitor(path: str) -> str:
    """The page that this address gives to someone with no cookie."""
    match = resolve(path)
    response = match.func(_visitor_request(path), *match.args, **match.kwargs)
    return _flagged(response.content.decode())


def page_at(path: str, template: str, context: Mapping[str, object] | None = None) -> str:
    return _flagged(render_to_string(template, context, _visitor_request(path)))


def files_in(texts: Iterable[str]) -> list[str]:
    """The addresses of the styles, scripts and images that these pages load."""
    tags = " ".join(tag for text in texts for tag in _TAG.findall(text))
    return sorted({html.unescape(address) for address in _FILE.findall(tags)})


def _visitor_request(path: str) -> HttpRequest:
    request = HttpRequest()
    request.method, request.path, request.path_info = "GET", path, path
    request.user = AnonymousUser()
    return request


def _flagged(page: str) -> str:
    """Scripts and styles can then tell the copy from the server's own page."""
    return page.replace("<html ", "<html data-downloaded ", 1)
