"""The instructor's queue of reports, regrade and export."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_safe

from studyapp.accounts.models import Learner
from studyapp.catalog import LANGUAGES, live
from studyapp.server.language import page_language
from studyapp.teaching.access import instructor_required

from . import gift, regrading
from .forms import ResolveForm
from .models import Report
from .previews import previews

REPORTS_A_PAGE = 50


@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def reports(request: HttpRequest, instructor: Learner) -> HttpResponse:
    if request.method == "POST":
        form = ResolveForm(request.POST)
        if not form.is_valid():
            raise BadRequest("No report is named.")
        report = Report.objects.filter(pk=form.cleaned_data["report"])
        report.update(resolved=form.cleaned_data["resolved"])
        return redirect(request.get_full_path())
    resolved, items = "resolved" in request.GET, live.current().items
    queue = Report.objects.filter(resolved=resolved).order_by("-pk" if resolved else "pk")
    page = Paginator(queue, REPORTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(report, items.get(report.item)) for report in page],
        "resolved": resolved,
        "zone": instructor.zone,
    }
    return render(request, "teaching/bank/reports.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def regrade(request: HttpRequest, instructor: Learner) -> HttpResponse:
    live.refresh()  # A key saved a moment ago through another worker counts too.
    plan = regrading.plan(live.current())
    if request.method == "POST":
        _confirm(request, plan)
        return redirect("bank:regrade")
    context = {
        "previews": previews(plan, instructor, page_language()),
        "left": [(item, obstacle.label, n) for (item, obstacle), n in sorted(plan.left.items())],
    }
    return render(request, "teaching/bank/regrade.html", context)


def _confirm(request: HttpRequest, plan: regrading.Plan) -> None:
    confirmed = set(request.POST.getlist("previewed"))
    chosen = [one for one in plan.items if one.token in confirmed]
    if not confirmed:
        messages.error(request, _("Tick at least one item to regrade."))
    elif len(chosen) < len(confirmed):
        messages.warning(
            request,
            _(
                "That preview is out of date: the item or its answers have changed, or it was "
                "already applied. This is how things stand now."
            ),
        )
    else:
        count = regrading.apply(chosen, timezone.now())
        done = ngettext("{n} answer was regraded.", "{n} answers were regraded.", count)
        messages.success(request, done.format(n=count))


@require_safe
@instructor_required
def export(request: HttpRequest, instructor: Learner) -> HttpResponse:
    catalog = live.current()
    if (language := request.GET.get("lang", "")) in LANGUAGES:
        disposition = content_disposition_header(True, f"studyapp-{language}.gift.txt")
        return HttpResponse(
            gift.export(catalog, language),
            content_type="text/plain; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )
    items = gift.exported_items(catalog)
    context = {
        "count": len(items),
        "untranslated": [item for item in items if len(item.wordings) < len(LANGUAGES)],
    }
    return render(request, "teaching/bank/export.html", context)
