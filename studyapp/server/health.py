from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from studyapp.catalog import live


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """The baseline of every speed ratio: all the middleware, and nothing else."""
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    checks = {"database": _database_answers(), "content": _content_is_loaded()}
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def _content_is_loaded() -> bool:
    try:
        live.current()
    except live.BrokenTables:
        return False
    return True
