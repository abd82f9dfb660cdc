"""What makes the site an app that a browser can install."""

import json
from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from studyapp.server.language import page_language

from .editions import release
from .pages import files_in, page_at


@login_not_required
@require_safe
@cache_control(no_cache=True)
@conditional_page
def service_worker(request: HttpRequest) -> HttpResponse:
    """From /static/ it could not control the site. Naming the release makes browsers renew it."""
    return HttpResponse(_worker_source(release()), "text/javascript; charset=utf-8")


@cache
def _worker_source(release: str) -> str:
    """The shell is all that it keeps unasked: the page that says that there is no connection."""
    pages = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            pages[language] = reverse("offline:unavailable")
    files = files_in([page_at("/", "offline/unavailable.html")])
    shell = {"name": f"shell-{release}", "pages": pages, "addresses": [*pages.values(), *files]}
    source = (settings.BASE_DIR / "static/offline/service-worker.js").read_text(encoding="utf-8")
    return f"const SHELL = {json.dumps(shell)};\n{source}"


@login_not_required
@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"offline/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    members = {
        "id": "/",
        "name": settings.SITE_NAME,
        "short_name": settings.SITE_NAME,
        "description": _("Diagnose Claude API failures"),
        "lang": page_language(),
        "start_url": reverse("reference:home"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#f8f8fb",
        "theme_color": "#4a44d4",
        "icons": icons,
    }
    return JsonResponse(members, content_type="application/manifest+json")
