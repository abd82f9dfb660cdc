from csp.decorators import csp
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.catalog.images import Image
from studyapp.server.caching import cached_for_visitors
from studyapp.server.language import page_language

from .search.results import LONGEST_QUERY, search
from .shelves import shelves
from .signals import checking_image_access

MOST_RESULTS, MOST_SUGGESTIONS = 25, 6


@require_safe
@cached_for_visitors
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "reference/index.html", {"shelves": shelves(live.current())})


@require_safe
@cached_for_visitors
def table(request: HttpRequest, table_id: str) -> HttpResponse:
    catalog = live.current()
    if table_id not in catalog.tables:
        raise Http404
    found = catalog.tables[table_id]
    items = (
        item for row in found.rows.values() for item in catalog.items_by_skill.get(row.ref, ())
    )
    context = {
        "catalog": catalog,
        "table": found,
        "prose": found.prose_in(page_language()),
        "untranslated": page_language() not in found.prose,
        "has_quizzes": any(item.is_generated for item in items),
    }
    return render(request, [f"reference/tables/{table_id}.html", "reference/table.html"], context)


@require_safe
@cached_for_visitors
def cheat_sheet(request: HttpRequest) -> HttpResponse:
    return render(request, "reference/cheat_sheet.html", {"catalog": live.current()})


@require_safe
@vary_on_headers("HX-Request", "HX-Target")
def search_results(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    fragment, most = "", MOST_RESULTS
    htmx = request.htmx  # type: ignore[attr-defined]
    if htmx.target == "suggestions":
        fragment, most = "#suggestions", MOST_SUGGESTIONS
    elif htmx:
        fragment = "#results"
    context = {"query": query, "hits": search(live.current(), page_language(), query, most)}
    return render(request, f"reference/search.html{fragment}", context)


@require_safe
# Opened on its own, an SVG is a document: it may style itself, and do nothing else.
@csp({"default-src": ["'none'"], "style-src": ["'unsafe-inline'"], "sandbox": True})  # type: ignore[arg-type]
def image(request: HttpRequest, image_name: str) -> HttpResponse:
    found = live.current().with_private.image(page_language(), image_name)
    if found is None or (found.private_to and not _may_see(request, image_name, found)):
        raise Http404
    etag = f'"{found.digest}"'
    headers = {
        "ETag": etag,
        "Cache-Control": "private, no-store" if found.private_to else "no-cache",
    }
    response = HttpResponse(found.data, content_type=found.media_type, headers=headers)
    return get_conditional_response(request, etag, response=response) or response


def _may_see(request: HttpRequest, name: str, image: Image) -> bool:
    if not isinstance(learner := request.user, Learner):
        return False
    if learner.is_instructor:
        return True
    replies = checking_image_access.send(Image, learner=learner, name=name, image=image)
    return any(is_allowed for _receiver, is_allowed in replies)
