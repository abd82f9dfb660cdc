"""The notice that an exam is running. A cookie carries it, so it costs other pages no query."""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from studyapp.accounts.models import Learner

from .models import Sitting

View = Callable[[HttpRequest], HttpResponse]


def announce(request: HttpRequest, sitting: Sitting | None) -> None:
    """From this page on, point to `sitting`, or with None to no exam."""
    request.__dict__.update(announced_exam=sitting, running_exam=sitting and sitting.id)


def announce_any(request: HttpRequest, learner: Learner) -> None:
    """Point to whichever of the learner's exams ends first."""
    announce(request, learner.sittings.running(timezone.now()).first())


def exam_cookie_middleware(get_response: View) -> View:
    name = settings.EXAM_COOKIE_NAME

    def middleware(request: HttpRequest) -> HttpResponse:
        if name in request.COOKIES:
            with suppress(ValueError):
                request.__dict__["running_exam"] = UUID(request.COOKIES[name])
        response = get_response(request)
        if sitting := request.__dict__.get("announced_exam"):
            left = sitting.deadline - timezone.now()
            response.set_cookie(
                name, sitting.id.hex, left, secure=settings.HTTPS, httponly=True, samesite="Lax"
            )
        elif "announced_exam" in request.__dict__ and name in request.COOKIES:
            response.delete_cookie(name)
        return response

    return middleware
