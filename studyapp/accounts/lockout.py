"""What django-axes asks of us."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from studyapp.server.errors import error_page


def username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """One count for every way of writing a name. Hashed, as people type passwords here too."""
    name = (credentials or request.POST).get("username") or ""
    return salted_hmac("lockout", str(name).strip().casefold(), algorithm="sha256").hexdigest()


def locked_out(request: HttpRequest, *args: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    advice = _("Try again in {minutes} minutes.").format(minutes=seconds // 60)
    response = error_page(request, 429, _("Too many failed attempts to sign in."), advice)
    response["Retry-After"] = str(seconds)
    return response
