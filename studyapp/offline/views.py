"""The pages about offline use, and what their scripts ask for."""

import gzip
from random import Random

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from studyapp.accounts.guests import ensure_guest_cookie, ensure_learner, learner_of
from studyapp.catalog import live
from studyapp.drills.serving import store_snapshots
from studyapp.progress.study_views import agenda_of
from studyapp.server.demands import Queue, queued

from .answers import Entry, signed_time
from .batches import Batch, read_entries, record_entries
from .course import course_for
from .editions import edition, study_marks
from .owners import name_of
from .personal import personal_download

USUAL_SIZE_OF_ROUNDS = 200_000  # Bytes on the wire, to announce a size before they are planned.


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    ensure_guest_cookie(request)
    return render(request, "offline/home.html")


@login_not_required
@never_cache
@require_safe
def unavailable(request: HttpRequest) -> HttpResponse:
    """The service worker keeps this, to show in place of a page that it doesn't have."""
    return render(request, "offline/unavailable.html")


@queued(Queue.SLOW, "GET", "HEAD")
@never_cache
@require_safe
def course(request: HttpRequest) -> HttpResponse:
    built = course_for(live.current())
    if request.method == "GET":
        store_snapshots(*built.checks)
    response = _download(request, built.compressed, built.size)
    response["X-Download-Size"] = len(built.compressed) + built.size_of_files + USUAL_SIZE_OF_ROUNDS
    return response


@queued(Queue.SLOW, "GET", "HEAD")
@never_cache
@require_safe
def rounds(request: HttpRequest) -> HttpResponse:
    ensure_guest_cookie(request)
    state = _state(request)  # First: if an answer comes meanwhile, the device will ask again.
    agenda = agenda_of(request)
    download = personal_download(agenda, Random())
    body = msgspec.json.encode(
        {"state": state, "since": signed_time(agenda.now), **msgspec.structs.asdict(download)}
    )
    return _download(request, gzip.compress(body, 6), len(body))


def _download(request: HttpRequest, compressed: bytes, size: int) -> HttpResponse:
    """The two lengths give the script its progress, and the size to show."""
    headers = {"X-Decoded-Length": str(size), "X-Compressed-Length": str(len(compressed))}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(compressed), "application/json", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return HttpResponse(compressed, "application/json", headers=headers)


@never_cache
@require_safe
def state(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_state(request))


def _state(request: HttpRequest) -> dict[str, str]:
    marks = study_marks(learner_of(request), timezone.now())
    return {"owner": name_of(request), "edition": edition(live.current()), **marks}


# A kept page holds no token. Another site can't send JSON without asking first, and is never let.
@csrf_exempt
@queued(Queue.SLOW, "POST")
@require_POST
def answers(request: HttpRequest) -> HttpResponse:
    if request.content_type != "application/json":
        return JsonResponse({"error": "Send application/json."}, status=415)
    try:
        batch = msgspec.json.decode(request.body, type=Batch)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return JsonResponse({"error": str(error)}, status=400)
    entries = read_entries(batch, name_of(request))
    if not any(isinstance(entry, Entry) for entry in entries):
        return JsonResponse({"outcomes": entries})
    learner, now = ensure_learner(request), timezone.now()
    outcomes = record_entries(live.current(), learner, entries, batch.sent_at, now)
    return JsonResponse({"outcomes": outcomes})
