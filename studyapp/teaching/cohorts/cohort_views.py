"""An instructor's cohorts: the dashboard, the members and the results."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.progress.confusion import confusion_matrix
from studyapp.progress.profiles import catch_up, summaries_of
from studyapp.progress.summary import Summary
from studyapp.server.demands import Queue, queued
from studyapp.teaching import privacy
from studyapp.teaching.access import teacher_required

from .forms import CohortForm
from .misconceptions import prevalences, to_teach
from .models import Cohort, new_code
from .spreadsheet import results_csv
from .standings import completions
from .totals import totals_of

LEARNERS_A_MAP = 25
LEARNERS_A_PAGE = 50
SECONDS_TO_RECOUNT = 0.3


def taught_or_404(instructor: Learner, pk: int) -> Cohort:
    return get_object_or_404(Cohort.objects.taught_by(instructor), pk=pk)


@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def cohort_list(request: HttpRequest, instructor: Learner) -> HttpResponse:
    if request.method == "POST" and not instructor.is_instructor:
        raise PermissionDenied
    data = request.POST if request.method == "POST" else None
    form = CohortForm(data, instance=Cohort(instructor=instructor))
    if form.is_valid():
        return redirect(form.save())
    cohorts = (
        Cohort.objects.taught_by(instructor).annotate(size=Count("memberships")).order_by("-pk")
    )
    return render(request, "teaching/cohorts/list.html", {"cohorts": cohorts, "form": form})


@require_safe
@teacher_required
def dashboard(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort, catalog = taught_or_404(instructor, pk), live.current()
    names = cohort.names()
    # First, since it closes overdue exams, whose answers change the summaries.
    completion = completions(catalog, cohort, names, timezone.now())
    behind = catch_up(names, SECONDS_TO_RECOUNT)
    totals = totals_of(cohort)
    ranked = prevalences(catalog, totals.held)
    page = Paginator(list(names), LEARNERS_A_MAP).get_page(request.GET.get("page"))
    summaries = summaries_of(page, seconds=0)
    shown = [summaries.get(id, Summary()).beliefs for id in page]
    context = {
        "cohort": cohort,
        "size": len(names),
        "active": totals.active,
        "answers": totals.answers,
        "to_teach": to_teach(catalog, ranked),
        "completions": completion,
        "page": page,
        "names": [names[id] for id in page],
        "heat": [(one, [beliefs.get(one.row.id) for beliefs in shown]) for one in ranked],
        "matrix": confusion_matrix(catalog, [Summary(confusion=dict(totals.confusion))]),
        "matrix_is_shown": privacy.is_anonymous(totals.classifiers),
        "smallest_sample": privacy.SMALLEST_SAMPLE,
        "behind": len(behind),
    }
    return render(request, "teaching/cohorts/dashboard.html", context)


@queued(Queue.SLOW, "GET")
@require_safe
@teacher_required
def recount(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    """Rebuilds a few more profiles. The dashboard asks again and again until none is behind."""
    cohort = taught_or_404(instructor, pk)
    behind = catch_up(list(cohort.memberships.values_list("learner", flat=True)))
    context = {"cohort": cohort, "behind": len(behind)}
    return render(request, "teaching/cohorts/recount.html", context)


@require_safe
@teacher_required
def members(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort = taught_or_404(instructor, pk)
    names = cohort.names()
    page = Paginator(list(names), LEARNERS_A_PAGE).get_page(request.GET.get("page"))
    summaries = summaries_of(page)
    usernames = dict(Learner.objects.filter(pk__in=list(page)).values_list("pk", "username"))
    rows = [(id, names[id], usernames.get(id), summaries.get(id, Summary())) for id in page]
    context = {"cohort": cohort, "page": page, "rows": rows, "behind": len(summaries.behind)}
    return render(request, "teaching/cohorts/members.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def remove_member(
    request: HttpRequest, instructor: Learner, pk: int, learner_id: int
) -> HttpResponse:
    cohort = taught_or_404(instructor, pk)
    membership = get_object_or_404(cohort.memberships, learner__pk=learner_id)
    if request.method != "POST":
        context = {"cohort": cohort, "name": membership.name}
        return render(request, "teaching/cohorts/remove.html", context)
    membership.delete()
    messages.success(request, _("The learner has been removed."))
    return redirect("cohorts:members", pk)


@require_safe
@teacher_required
def projector(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort = taught_or_404(instructor, pk)
    context = {"cohort": cohort, "size": cohort.memberships.count()}
    fragment = "#joined" if request.htmx.target == "joined" else ""  # type: ignore[attr-defined]
    return render(request, f"teaching/cohorts/projector.html{fragment}", context)


@require_POST
@teacher_required
def renew_link(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort = taught_or_404(instructor, pk)
    cohort.code = new_code()
    cohort.save(update_fields=["code"])
    messages.success(request, _("Here is the new link. The old one no longer works."))
    return redirect("cohorts:members", pk)


@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def cohort_settings(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort = taught_or_404(instructor, pk)
    form = CohortForm(request.POST if request.method == "POST" else None, instance=cohort)
    if not form.is_valid():
        return render(request, "teaching/cohorts/settings.html", {"cohort": cohort, "form": form})
    cohort.save(update_fields=["name"])
    messages.success(request, _("Saved."))
    return redirect(cohort)


@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def delete_cohort(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort = get_object_or_404(Cohort.objects.taught_by(instructor), pk=pk, instructor=instructor)
    if request.method != "POST":
        return render(request, "teaching/cohorts/delete.html", {"cohort": cohort})
    cohort.delete()
    messages.success(request, _("The cohort has been deleted."))
    return redirect("cohorts:list")


@queued(Queue.SLOW, "GET")
@require_safe
@teacher_required
def results(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    cohort, now = taught_or_404(instructor, pk), timezone.now()
    name = f"{slugify(cohort.name) or 'studyapp'}-{now.astimezone(instructor.zone):%Y-%m-%d}.csv"
    return HttpResponse(
        results_csv(live.current(), cohort, now, instructor.zone),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
