"""The editing page: a file's text, its problems and its preview."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.catalog.files.document import largest_file, read_document
from studyapp.catalog.kinds.reading import is_withheld
from studyapp.catalog.markup.links import page_of
from studyapp.server.demands import Queue, queued
from studyapp.server.errors import error_page
from studyapp.teaching.access import instructor_required

from . import disk, drafts, images, notices, saving
from .checks import EditCheck, pair_of
from .forms import EditForm
from .history import changes_since, record_found
from .previews import preview
from .starters import first_text
from .table_rows import rows_in
from .texts import as_text, difference, digest
from .views import requested_id, requested_revision, trouble_with_disk

ID_TABLES = ("layers", "classes", "recoveries", "misconceptions")


@queued(Queue.SLOW, "POST")
@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def edit(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    try:
        disk.read(path)
    except OSError as error:
        return error_page(request, 409, path, trouble_with_disk(error))
    if request.method != "POST":
        return _open(request, instructor, path)
    form = EditForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    page = EditPage(request, instructor, path, **form.cleaned_data)
    if len(page.text.encode()) > largest_file(path):
        return page.too_long()
    match request.POST.get("do"):
        case "save":
            return page.save()
        case "draft":
            page.keep_draft()
            messages.success(request, _("Draft kept. Learners don’t see it."))
        case "discard":
            if draft := drafts.set_aside(instructor, path):
                notices.draft_set_aside(request, draft, _("Draft discarded."))
        case _:
            return page.preview() if request.htmx else page.show()  # type: ignore[attr-defined]
    return redirect("editor:edit", path)


def _open(request: HttpRequest, instructor: Learner, path: str) -> HttpResponse:
    on_disk = disk.read(path)
    page = EditPage(request, instructor, path, as_text(on_disk), digest(on_disk))
    if revision := requested_revision(request, path, "restore"):
        return replace(page, text=as_text(revision.data)).show(restored=f"revision-{revision.pk}")
    if (pk := requested_id(request, "draft")) is not None:
        old = get_object_or_404(instructor.drafts, path=path, pk=pk)
        page = replace(page, text=old.text, base=old.base, seen=old.seen)
        return page.show(restored=f"draft-{old.pk}", is_earlier_draft=True)
    if draft := drafts.current(instructor).filter(path=path).first():
        page = replace(page, text=draft.text, base=draft.base, seen=draft.seen)
    elif disk.is_retired(path):
        messages.info(request, _("This file is retired. Reinstate it to edit it."))
        return redirect("editor:files")
    elif on_disk is None:
        page = replace(page, text=first_text(live.refresh(), path, request.GET.get("copy", "")))
    return page.show()


@dataclass
class EditPage:
    request: HttpRequest
    instructor: Learner
    path: str
    text: str
    base: str  # The digest of the file that `text` started from.
    seen: str = ""  # The fingerprint of the original that the translator had in view.

    @cached_property
    def check(self) -> EditCheck:
        return EditCheck(live.refresh(), self.path, self.text, disk.read(self.path))

    def keep_draft(self) -> None:
        drafts.keep(self.instructor, self.path, self.text, self.base, self.seen)

    def save(self) -> HttpResponse:
        # Tried once outside the lock: the checker remembers, so other writers hardly wait.
        EditCheck(live.refresh(), self.path, self.text, disk.read(self.path)).after  # noqa: B018
        accepted = str(self.request.POST.get("accepted", ""))
        make_public = "make_public" in self.request.POST
        try:
            saved = saving.save(
                self.instructor, self.path, self.text, self.base, self.seen, accepted, make_public
            )
        except saving.WouldBePublic:
            return self.show(422, would_be_public=True)
        except saving.LooksSensitive as question:
            return self.show(
                422, sensitive=question, would_be_public=make_public, make_public=make_public
            )
        except saving.Conflict:
            return self._conflict()
        except saving.Retired:
            self.keep_draft()
            return self.show(409)
        except saving.SaveRefused as refusal:
            return self.show(422, refusal=str(refusal))
        except OSError as error:
            return self.show(422, refusal=trouble_with_disk(error))
        notices.after_save(self.request, saved)
        if draft := drafts.set_aside(self.instructor, self.path, successor=self.text):
            notices.draft_set_aside(self.request, draft, _("Your earlier draft is kept."))
        return redirect("editor:edit", self.path)

    def too_long(self) -> HttpResponse:
        refusal = _("The text is larger than {size} KB. Shorten or split it.")
        refusal = refusal.format(size=largest_file(self.path) // 1024)
        if self.request.htmx:  # type: ignore[attr-defined]
            return error_page(self.request, 413, refusal, "")
        return self.show(422, refusal=refusal)

    def preview(self) -> HttpResponse:
        return render(self.request, "teaching/editor/checked.html", self._checked())

    def show(self, status: int = 200, **extra: object) -> HttpResponse:
        check, tables = self.check, self.check.before.catalog.tables
        record_found({self.path: check.on_disk})
        pair = pair_of(check.before, self.path)
        context = {
            "file": self.path,
            "source": self.text,
            "base": self.base,
            "exists": check.on_disk is not None,
            "garbled": "\ufffd" in as_text(check.on_disk),
            "unsaved": self.request.method == "POST" or bool(extra.get("restored")),
            "has_draft": drafts.current(self.instructor).filter(path=self.path).exists(),
            "earlier_drafts": drafts.earlier(self.instructor, self.path),
            "retired": disk.is_retired(self.path),
            "read_only": disk.is_read_only(),
            "pair": pair,
            "live_address": page_of(self.path),
            "row_ids": list(rows_in(self.path, as_text(check.on_disk))),
            "largest_image": images.LARGEST_UPLOAD,
            "image_too_large": images.too_large(),
            "withheld": pair and is_withheld(pair),
            "id_tables": [tables[id] for id in ID_TABLES if id in tables],
            "fact_tables": tables.values(),
        }
        if len(self.text.encode()) <= largest_file(self.path):
            context |= self._checked()
        context |= self.beside_original() | extra
        return render(self.request, "teaching/editor/edit.html", context, status=status)

    def _checked(self) -> dict[str, object]:
        check = self.check
        return {"check": check, "catalog": check.after.catalog, **preview(check, self.request)}

    def beside_original(self) -> dict[str, object]:
        original = self.check.original
        if original is None or not disk.is_editable(original.path):
            return {}
        data = disk.read(original.path)
        record_found({original.path: data})
        stamp = read_document(self.path, self.text.encode()).stamp or self.seen
        stale = bool(stamp) and original.readable and stamp != original.fingerprint
        changes = changes_since(original.path, data, fingerprint=stamp or "") if stale else None
        return {
            "original": original,
            "original_text": as_text(data),
            "stale": stale,
            "original_changes": changes,
        }

    def _conflict(self) -> HttpResponse:
        self.keep_draft()
        on_disk = self.check.on_disk
        return self.show(
            409,
            conflict=True,
            theirs=changes_since(self.path, on_disk, digest=self.base),
            yours=difference(as_text(on_disk), self.text),
            base=digest(on_disk),  # They have now seen it, so their next save may replace it.
        )
