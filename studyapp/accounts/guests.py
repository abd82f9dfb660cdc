"""Who a request comes from. A guest gets a cookie at a drill, and a row at the first write."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import models, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control

from studyapp.server.limits import check_rate_limit

from .models import Learner

COOKIE = "guest"
COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow. It is renewed with use.

Owned = TypeVar("Owned", bound=models.Model)
View = Callable[[HttpRequest], HttpResponse]


@dataclass
class _Visit:
    cookie: str
    renew: bool = False
    forget: bool = False

    def key(self) -> str:
        self.cookie = self.cookie or secrets.token_urlsafe(24)
        self.renew = True
        return hashlib.sha256(self.cookie.encode()).hexdigest()

    @cached_property
    def guest(self) -> Learner | None:
        return Learner.objects.filter(guest_key=self.key()).first() if self.cookie else None


def _visit(request: HttpRequest) -> _Visit:
    if "visit" not in request.__dict__:
        request.__dict__["visit"] = _Visit(request.COOKIES.get(COOKIE, ""))
    visit: _Visit = request.__dict__["visit"]
    return visit


def guest_of(request: HttpRequest) -> Learner | None:
    return _visit(request).guest


def learner_of(request: HttpRequest) -> Learner | None:
    """The account, or else the guest, if either has a row. Creates nothing."""
    return request.user if isinstance(request.user, Learner) else guest_of(request)


def owned_or_404(request: HttpRequest, model: type[Owned], pk: object) -> Owned:
    """A row whose `learner` is this person. Someone else's looks the same as none."""
    if not (learner := learner_of(request)):
        raise Http404
    return get_object_or_404(model, learner=learner, pk=pk)


def ensure_guest_cookie(request: HttpRequest) -> str:
    """A name for this person that is the same before and after their row exists.

    Call it on a page whose form will call `ensure_learner`: the cookie is then set before the
    form is sent, so that a double click can't make two guests.
    """
    return str(request.user.pk) if request.user.is_authenticated else _visit(request).key()


def ensure_learner(request: HttpRequest) -> Learner:
    """For writes only: reading a page never creates a row."""
    if learner := learner_of(request):
        return learner
    visit = _visit(request)
    with transaction.atomic():
        check_rate_limit(request, "guest", settings.GUESTS_PER_HOUR)
        # No one can sign up with a colon in their name.
        defaults = {"username": f"guest:{secrets.token_hex(8)}", "password": make_password(None)}
        guest, _ = Learner.objects.get_or_create(guest_key=visit.key(), defaults=defaults)
    visit.guest = guest
    return guest


def guest_cookie_of(request: HttpRequest) -> str:
    """The cookie that this browser has once the response arrives, if any."""
    visit = _visit(request)
    return "" if visit.forget else visit.cookie


def forget_guest(request: HttpRequest) -> None:
    """Once a guest is merged, their cookie must not name a new one: attempts would repeat."""
    _visit(request).forget = True


def guest_cookie_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        visit = request.__dict__.get("visit")
        if visit and visit.forget:
            response.delete_cookie(COOKIE)
        elif visit and visit.renew:
            response.set_cookie(
                COOKIE,
                visit.cookie,
                COOKIE_AGE,
                secure=settings.HTTPS,
                httponly=True,
                samesite="Lax",
            )
            patch_cache_control(response, private=True)
        return response

    return middleware
