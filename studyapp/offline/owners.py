"""Telling the browser whose it is, in cookies that static/offline/device.js can read.

A name says nothing about its person and opens nothing. It is empty for a visitor with no cookie.
"""

import hashlib
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from studyapp.accounts import guests
from studyapp.server.submissions import owner_of

# The name, then after a dot that of the guest whose answers this account has taken over.
OWNER_COOKIE = "device_owner"
CLEAR_COOKIE = "device_clear"  # The script empties the device, then deletes this.

View = Callable[[HttpRequest], HttpResponse]


def name_of(request: HttpRequest) -> str:
    return owner_of(request) or _guest_name(guests.guest_cookie_of(request))


def note_sign_in(request: HttpRequest, **kwargs: object) -> None:
    request.__dict__["has_signed_in"] = True


def note_sign_out(request: HttpRequest, **kwargs: object) -> None:
    """Deleting one's data signs out too, even as a guest."""
    route = request.resolver_match.view_name if request.resolver_match else ""
    request.__dict__["clears_device"] = settings.MEMBERS_ONLY or route == "accounts:delete"


def owner_cookie_middleware(get_response: View) -> View:
    """Only for a request that has already asked who is there, so that it makes no query."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # A repeated form gets the first one's cookies.
        is_settled = OWNER_COOKIE in response.cookies
        if not request.session.accessed or response.status_code >= 500 or is_settled:
            return response
        name = name_of(request)
        if name != request.COOKIES.get(OWNER_COOKIE, "").partition(".")[0]:
            has_signed_in = "has_signed_in" in request.__dict__
            guest = has_signed_in and _guest_name(request.COOKIES.get(guests.COOKIE, ""))
            _set(response, OWNER_COOKIE, f"{name}.{guest}" if guest else name)
        if request.__dict__.get("clears_device"):
            _set(response, CLEAR_COOKIE, "1")
        return response

    return middleware


def _guest_name(cookie: str) -> str:
    return cookie and hashlib.sha256(f"{OWNER_COOKIE}:{cookie}".encode()).hexdigest()[:16]


def _set(response: HttpResponse, name: str, value: str) -> None:
    age = guests.COOKIE_AGE if value else 0
    response.set_cookie(name, value, age, secure=settings.HTTPS, samesite="Lax")
    patch_cache_control(response, private=True)
