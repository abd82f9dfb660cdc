"""Who teaches a cohort. Its owner alone decides, though a co-instructor may step down."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from studyapp.accounts.models import Learner
from studyapp.teaching.access import instructor_required

from .forms import CoInstructorForm
from .models import Cohort


@require_http_methods(["GET", "HEAD", "POST"])
@instructor_required
def instructors(request: HttpRequest, instructor: Learner, pk: int) -> HttpResponse:
    is_post = request.method == "POST"
    cohorts = instructor.cohorts.all() if is_post else Cohort.objects.taught_by(instructor)
    cohort = get_object_or_404(cohorts, pk=pk)
    form = CoInstructorForm(request.POST if is_post else None, cohort)
    if not form.is_valid():
        others = cohort.co_instructors.exclude(pk=cohort.instructor_id).order_by("username")
        context = {"cohort": cohort, "form": form, "co_instructors": others}
        return render(request, "teaching/cohorts/instructors.html", context)
    cohort.co_instructors.add(form.cleaned_data["username"])
    messages.success(request, _("Saved."))
    return redirect("cohorts:instructors", pk)


@require_POST
@instructor_required
def remove(request: HttpRequest, instructor: Learner, pk: int, learner_id: int) -> HttpResponse:
    steps_down = learner_id == instructor.pk
    cohort = get_object_or_404(instructor.co_taught if steps_down else instructor.cohorts, pk=pk)
    cohort.co_instructors.remove(get_object_or_404(cohort.co_instructors, pk=learner_id))
    messages.success(request, _("Saved."))
    return redirect("cohorts:list") if steps_down else redirect("cohorts:instructors", pk)


@require_POST
@instructor_required
@transaction.atomic
def hand_over(request: HttpRequest, instructor: Learner, pk: int, learner_id: int) -> HttpResponse:
    cohort = get_object_or_404(instructor.cohorts.select_for_update(), pk=pk)
    cohort.instructor = get_object_or_404(cohort.co_instructors, pk=learner_id)
    cohort.save(update_fields=["instructor"])
    if cohort.instructor.is_instructor:  # A teacher from an LMS gets in only as a co-instructor.
        cohort.co_instructors.remove(cohort.instructor)
    cohort.co_instructors.add(instructor)
    messages.success(request, _("The cohort has a new owner. You remain one of its instructors."))
    return redirect("cohorts:instructors", pk)
