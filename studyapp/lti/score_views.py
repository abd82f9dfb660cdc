"""The instructor's view of what has reached the gradebook."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from studyapp.accounts.models import Learner
from studyapp.server.demands import Queue, queued
from studyapp.server.ids import row_id
from studyapp.teaching.access import teacher_required
from studyapp.teaching.cohorts.cohort_views import LEARNERS_A_PAGE, taught_or_404

from .models import Course, Failure, Score
from .scores import refresh, sync_soon


@queued(Queue.SLOW, "GET")
@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def cohort_scores(request: HttpRequest, teacher: Learner, pk: int) -> HttpResponse:
    cohort = taught_or_404(teacher, pk)
    course = get_object_or_404(Course, cohort=cohort)
    if request.method == "POST":
        _act(request, course)
        return redirect("lti-pages:scores", pk)
    refresh(course, timezone.now())
    waiting = Score.objects.filter(line_item__course=course).waiting().order_by("line_item", "pk")
    waiting = waiting.select_related("identity", "line_item__assignment")
    page = Paginator(waiting, LEARNERS_A_PAGE).get_page(request.GET.get("page"))
    names = cohort.names()
    line_items = course.line_items.select_related("assignment").annotate(
        earned=Count("scores"),
        accepted=Count("scores__accepted_at"),
        gone=Count("scores", filter=Q(scores__failure=Failure.GONE)),
    )
    context = {
        "cohort": cohort,
        "platform": course.platform,
        "page": page,
        "rows": [(names.get(score.identity.learner_id), score) for score in page],
        "line_items": line_items.order_by("pk"),
    }
    return render(request, "lti/scores.html", context)


def _act(request: HttpRequest, course: Course) -> None:
    scores = Score.objects.filter(line_item__course=course).waiting()
    if (pk := row_id(request.POST.get("line_item", ""))) is not None:
        line_item = get_object_or_404(course.line_items, pk=pk)
        if "forget" in request.POST:
            line_item.delete()
            messages.success(request, _("Forgotten, until someone opens it from the LMS again."))
            return
        scores = Score.objects.filter(line_item=line_item)
    learners = set(scores.values_list("identity__learner", flat=True))
    scores.update(accepted_at=None, retry_at=timezone.now(), failure="", http_status=None)
    sync_soon(learners)
    messages.success(
        request, _("They are being sent. Reload this page in a moment to see the result.")
    )
