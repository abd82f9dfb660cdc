"""One row of a table, with a field for each cell."""

from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from studyapp.accounts.models import Learner
from studyapp.server.demands import Queue, queued
from studyapp.server.errors import error_page
from studyapp.teaching.access import instructor_required

from . import disk, notices, saving
from .edit_views import EditPage
from .forms import RowForm
from .table_rows import rows_in, with_cells
from .texts import as_text, digest
from .views import trouble_with_disk


@queued(Queue.SLOW, "POST")
@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def edit_row(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    try:
        on_disk = disk.read(path)
    except OSError as error:
        return error_page(request, 409, path, trouble_with_disk(error))
    page = EditPage(request, instructor, path, as_text(on_disk), digest(on_disk))
    rows, id = rows_in(path, page.text), request.GET.get("id", "")
    if not id:
        return redirect("editor:edit", path)
    if id not in rows:
        raise Http404
    row = rows[id]
    form = RowForm(row, request.POST if request.method == "POST" else None)
    context = {"file": path, "id": id, "form": form, "read_only": disk.is_read_only()}
    context |= page.beside_original()
    if form.is_valid():
        page.text = with_cells(page.text, row, form.cells)
        # Only this row must be as it was: a change to another is no conflict.
        if request.POST.get("base") != form.base:
            context |= {"refusal": _changed_meanwhile(), "current": form.written}
        elif not (refused := _save(page, id)):
            kept = rows_in(path, page.text)
            new_id = next((key for key in kept if kept[key].line == row.line), "")
            return redirect(f"{request.path}?{urlencode({'id': new_id})}")
        else:
            context |= refused
    status = 422 if form.is_bound else 200
    return render(request, "teaching/editor/row.html", context, status=status)


def _save(page: EditPage, id: str) -> dict[str, object]:
    """Nothing, or else what the page needs to say why it wasn't saved."""
    seen, accepted = (str(page.request.POST.get(name, "")) for name in ("seen", "accepted"))
    try:
        saved = saving.save(page.instructor, page.path, page.text, page.base, seen, accepted)
    except saving.Conflict:
        return {"refusal": _changed_meanwhile()}
    except saving.LooksSensitive as question:
        return {"sensitive": question}
    except saving.SaveRefused as refusal:
        check = EditPage(page.request, page.instructor, page.path, page.text, page.base).check
        return {"refusal": str(refusal), "problems": [*check.problems, *check.elsewhere]}
    except OSError as error:
        return {"refusal": trouble_with_disk(error)}
    notices.after_save(page.request, saved, anchor=id)
    return {}


def _changed_meanwhile() -> str:
    return _("Not saved: this row changed after you opened it. Compare, then save again.")
