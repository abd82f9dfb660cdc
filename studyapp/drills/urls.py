from django.urls import path

from . import views

app_name = "drills"
urlpatterns = [
    path("drills/", views.drill_list, name="list"),
    # Not under drills/, where every name belongs to the items.
    path("next-drill/", views.next_drill, name="next"),
    path("drills/<slug:item_id>/", views.drill, name="drill"),
]
