"""The ids that a file may use, one table at a time, since together they outweigh the editor."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.teaching.access import instructor_required


@require_safe
@instructor_required
def valid_ids(
    request: HttpRequest, instructor: Learner, table_id: str, as_facts: bool = False
) -> HttpResponse:
    table = live.refresh().catalog.tables.get(table_id)
    if table is None:
        raise Http404
    part = "#rows" if request.htmx else ""  # type: ignore[attr-defined]
    context = {"table": table, "as_facts": as_facts}
    return render(request, f"teaching/editor/table_ids.html{part}", context)
