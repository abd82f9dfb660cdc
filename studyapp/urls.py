from django.conf import settings
from django.conf.urls.i18n import i18n_patterns
from django.contrib import admin
from django.urls import include, path

from studyapp.accounts.privacy import privacy
from studyapp.offline.install_views import service_worker
from studyapp.path.urls import front_pages
from studyapp.reference import urls as reference
from studyapp.server import errors, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("service-worker.js", service_worker, name="service-worker"),
    path("lab/", include("studyapp.lab.api_urls")),
    *i18n_patterns(
        path("", include("studyapp.drills.urls")),
        path("", include("studyapp.progress.urls")),
        path("", include(([*front_pages, *reference.urlpatterns], reference.app_name))),
        path("", include("studyapp.path.urls")),
        path("offline/", include("studyapp.offline.urls")),
        path("exams/", include("studyapp.exams.urls")),
        path("accounts/", include("studyapp.accounts.urls")),
        path("simulator/", include("studyapp.simulator.urls")),
        path("teach/content/", include("studyapp.teaching.editor.urls")),
        path("", include("studyapp.teaching.cohorts.urls")),
        path("", include("studyapp.teaching.bank.urls")),
        path("diagnose/", include("studyapp.diagnose.urls")),
        path("lab/", include("studyapp.lab.urls")),
        path("privacy/", privacy, name="privacy"),
        path("admin/", admin.site.urls),
    ),
]
if settings.OIDC_ISSUER:
    from studyapp.oidc import urls as oidc  # Needs the extra.

    urlpatterns += oidc.urlpatterns

if settings.LTI:
    from studyapp.lti import urls as lti

    urlpatterns += lti.urlpatterns

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
