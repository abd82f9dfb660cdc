"""The pages around the editor: lists, new files, history and retirement."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.catalog.files.folder import is_retired
from studyapp.catalog.kinds.reading import is_withheld
from studyapp.catalog.loading import Loaded, build
from studyapp.catalog.problems import Problem
from studyapp.catalog.text import fold
from studyapp.server.demands import Queue, queued
from studyapp.server.ids import row_id
from studyapp.server.language import page_language
from studyapp.teaching.access import instructor_required

from . import disk, drafts, notices, saving
from .checks import new_problems, pair_of
from .forms import NewFileForm
from .history import record_found
from .models import Revision
from .starters import CREATABLE
from .texts import as_text, difference


def trouble_with_disk(error: OSError) -> str:
    return _("The file can’t be read or written: {cause}.").format(cause=error.strerror)


def requested_id(request: HttpRequest, parameter: str) -> int | None:
    if not (number := request.GET.get(parameter)):
        return None
    if (pk := row_id(number)) is None:
        raise Http404
    return pk


def requested_revision(request: HttpRequest, path: str, parameter: str) -> Revision | None:
    pk = requested_id(request, parameter)
    return None if pk is None else get_object_or_404(Revision, path=path, pk=pk)


@require_safe
@instructor_required
def files(request: HttpRequest, instructor: Learner) -> HttpResponse:
    loaded, query = live.refresh(), request.GET.get("q", "")[:100].strip()
    record_found(loaded.files)
    groups: dict[str, list[object]] = {folder: [] for folder in (*CREATABLE, "tables")}
    for pair in loaded.pairs:
        documents = [document for document in (pair.original, pair.translation) if document]
        if any(fold(query) in fold(f"{d.path} {d.title}") for d in documents):
            shown = next((d for d in documents if d.language == page_language()), pair.original)
            groups[pair.original.folder].append((pair, shown))
    names = CREATABLE | {"tables": _("Table")}
    context = {
        "query": query,
        "groups": [(names[folder], rows) for folder, rows in groups.items() if rows],
        "withheld": _withheld(loaded),
        "errors": [problem for problem in loaded.problems if problem.is_error],
        "drafts": drafts.current(instructor).order_by("path"),
        "retired": {disk.shared_name(path): path for path in disk.retired_paths()}.items(),
        "read_only": disk.is_read_only(),
    }
    return render(request, "teaching/editor/files.html", context)


@require_safe
@instructor_required
def translations(request: HttpRequest, instructor: Learner) -> HttpResponse:
    loaded = live.refresh()
    record_found(loaded.files)
    unstamped = [p for p in loaded.pairs if p.translation and not p.translation.stamp]
    groups = [
        ("stale", _("Stale"), [pair for pair in loaded.pairs if pair.is_stale]),
        ("missing", _("Missing"), [pair for pair in loaded.pairs if not pair.translation]),
        ("unstamped", _("Never stamped"), unstamped),
    ]
    context = {
        "groups": [group for group in groups if group[2]],
        "withheld": _withheld(loaded),
        "read_only": disk.is_read_only(),
    }
    return render(request, "teaching/editor/translations.html", context)


@require_safe
@instructor_required
def new(request: HttpRequest, instructor: Learner) -> HttpResponse:
    """Chooses a path. Nothing is written until the editor saves."""
    data, copy = request.GET.copy(), request.GET.get("copy", "")
    if copy:
        disk.locate(copy)
        data["language"], data["folder"], _name = copy.split("/")
    form = NewFileForm(live.refresh(), data if "name" in data else None, page_language())
    if form.is_valid():
        query = f"?{urlencode({'copy': copy})}" if copy else ""
        return redirect(reverse("editor:edit", args=[form.path]) + query)
    if copy:
        del form.fields["language"], form.fields["folder"]
    context = {"form": form, "copy": copy, "read_only": disk.is_read_only()}
    return render(request, "teaching/editor/new.html", context, status=422 if form.errors else 200)


@require_safe
@instructor_required
def history(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    disk.locate(path)
    record_found({path: live.refresh().files.get(path)})
    revisions = Revision.objects.filter(path=path).select_related("author").order_by("-pk")
    after = requested_revision(request, path, "to") or revisions.first()
    if after is None:
        raise Http404
    before = requested_revision(request, path, "from") or revisions.filter(pk__lt=after.pk).first()
    context = {
        "file": path,
        "revisions": revisions.defer("data"),
        "before": before,
        "after": after,
        "changes": difference(as_text(before.data) if before else "", as_text(after.data)),
    }
    return render(request, "teaching/editor/history.html", context)


@queued(Queue.SLOW, "POST")
@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def retire(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    loaded = live.refresh()
    pair = pair_of(loaded, path)
    if pair is None or pair.original.folder not in CREATABLE:
        raise Http404
    paths = [document.path for document in (pair.translation, pair.original) if document]
    for each in paths:
        disk.locate(each)
    if request.method != "POST":
        broken = _errors_without(loaded, paths)
        context = {"pair": pair, "broken": broken, "read_only": disk.is_read_only()}
        return render(request, "teaching/editor/retire.html", context)
    try:
        saving.retire(instructor, paths)
    except (saving.SaveRefused, OSError) as error:
        _report(request, error)
    else:
        notices.after_retiring(request, live.refresh())
    return redirect("editor:files")


@queued(Queue.SLOW, "POST")
@require_POST
@instructor_required
def reinstate(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    paths = disk.retired_with(path)
    if not paths:
        raise Http404
    try:
        saving.reinstate(instructor, paths)
    except (saving.SaveRefused, OSError) as error:
        _report(request, error)
    else:
        notices.after_reinstating(request, live.refresh(), paths)
        if drafts.current(instructor).filter(path=path).exists():
            return redirect("editor:edit", path)
    return redirect("editor:files")


def _errors_without(loaded: Loaded, paths: list[str]) -> list[Problem]:
    """The errors that retiring these files would cause in others."""
    files = {path: data for path, data in loaded.files.items() if path not in paths}
    for path in paths:
        folder, name = path.rsplit("/", 1)
        if is_retired(retired := f"{folder}/_{name}"):
            files[retired] = b""
    return [p for p in new_problems(loaded.problems, build(files).problems) if p.is_error]


def _withheld(loaded: Loaded) -> set[str]:
    return {pair.translation_path for pair in loaded.pairs if is_withheld(pair)}


def _report(request: HttpRequest, error: Exception) -> None:
    messages.error(request, trouble_with_disk(error) if isinstance(error, OSError) else str(error))
