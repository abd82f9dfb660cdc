import hashlib
from urllib.parse import urlencode

from django.core import signing
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from studyapp.accounts.guests import ensure_guest_cookie, learner_of
from studyapp.catalog import live
from studyapp.server.language import page_language

from .listing import list_entries
from .models import Answer
from .playing import DrillView
from .selection import Selection, filter_choices, latest_verdicts, next_item


@require_safe
@never_cache
def drill_list(request: HttpRequest) -> HttpResponse:
    catalog, language = live.current(), page_language()
    selection = Selection.from_query(request.GET, catalog)
    verdicts = latest_verdicts(learner_of(request))
    rows = list_entries(selection.items(catalog), verdicts, catalog, language)
    table, lesson = catalog.tables.get(selection.table), catalog.lessons.get(selection.lesson)
    context = {
        "rows": rows,
        "answered": sum(row.verdict is not None for row in rows),
        "selection": selection,
        "query": urlencode(selection.query),
        "about": catalog.row(selection.row),
        "table": table.prose_in(language) if table else None,
        "lesson": lesson.text_in(language) if lesson else None,
        **filter_choices(catalog),
    }
    return render(request, "drills/list.html", context)


@require_safe
@never_cache
def next_drill(request: HttpRequest) -> HttpResponse:
    catalog = live.current()
    selection = Selection.from_query(request.GET, catalog)
    items = selection.items(catalog)
    if case := request.GET.get("case"):
        items = [item for item in items if item.case == case]
    item = next_item(items, latest_verdicts(learner_of(request)))
    address = reverse("drills:drill", args=[item.id]) if item else reverse("drills:list")
    return redirect(f"{address}?{urlencode(selection.query)}".removesuffix("?"))


@require_http_methods(["GET", "HEAD", "POST"])
def drill(request: HttpRequest, item_id: str) -> HttpResponse:
    catalog = live.current()
    if item_id in catalog.private_items and getattr(request.user, "is_instructor", False):
        catalog = catalog.with_private
    data = request.POST if request.method == "POST" else request.GET
    signer = attempt_signer(item_id)
    try:
        attempt, is_new = signer.unsign(str(data.get("attempt", ""))), False
    except signing.BadSignature:
        if request.method == "POST":
            raise BadRequest("The attempt token is missing or altered.") from None
        attempt, is_new = _new_attempt(request, item_id), True

    query = Selection.from_query(data, catalog).query
    play = DrillView(
        request,
        attempt,
        {"attempt": signer.sign(attempt), **query},
        context={"query": urlencode(query), "is_in_course": item_id in catalog.items},
        is_new=is_new,
    )
    if response := play.ask_item(catalog, item_id):
        return response
    raise Http404


def attempt_signer(item_id: str) -> signing.Signer:
    return signing.Signer(salt=f"attempt:{item_id}")


def _new_attempt(request: HttpRequest, item_id: str) -> str:
    """The same until it is answered, so that a reload or a second tab is the same attempt."""
    learner = learner_of(request)
    earlier = Answer.with_withheld.filter(learner=learner, item=item_id).count() if learner else 0
    return hashlib.sha256(
        f"{ensure_guest_cookie(request)}:{item_id}:{earlier}".encode()
    ).hexdigest()[:20]
