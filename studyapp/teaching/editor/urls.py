from django.urls import path

from . import editing, views

app_name = "editor"
urlpatterns = [
    path("", views.files, name="files"),
    path("translations/", views.translations, name="translations"),
    path("new/", views.new, name="new"),
    path("edit/<path:path>", editing.edit, name="edit"),
    path("history/<path:path>", views.history, name="history"),
    path("retire/<path:path>", views.retire, name="retire"),
    path("reinstate/<path:path>", views.reinstate, name="reinstate"),
]
