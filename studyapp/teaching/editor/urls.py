from django.urls import path

from studyapp.teaching.importing import views as importing

from . import edit_views, id_views, image_views, incidents, row_views, views

app_name = "editor"
urlpatterns = [
    path("", views.files, name="files"),
    path("translations/", views.translations, name="translations"),
    path("new/", views.new, name="new"),
    path("import/", importing.upload, name="import"),
    path("import/sheet/", importing.sheet, name="import-sheet"),
    path("edit/<path:path>", edit_views.edit, name="edit"),
    path("row/<path:path>", row_views.edit_row, name="row"),
    path("ids/<slug:table_id>/", id_views.valid_ids, name="ids"),
    path("facts/<slug:table_id>/", id_views.valid_ids, {"as_facts": True}, name="facts"),
    path("image/<path:path>", image_views.add_image, name="image"),
    path("from-incident/", incidents.from_incident, name="from-incident"),
    path("history/<path:path>", views.history, name="history"),
    path("retire/<path:path>", views.retire, name="retire"),
    path("reinstate/<path:path>", views.reinstate, name="reinstate"),
]
