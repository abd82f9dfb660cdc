from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from studyapp.server import errors, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    *i18n_patterns(
        path("", include("studyapp.reference.urls")),
        path("", include("studyapp.drills.urls")),
    ),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
