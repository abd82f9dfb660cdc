from django.urls import path

from . import install_views, views

app_name = "offline"
urlpatterns = [
    path("", views.home, name="home"),
    path("unavailable/", views.unavailable, name="unavailable"),
    path("course.json", views.course, name="course"),
    path("rounds.json", views.rounds, name="rounds"),
    path("state.json", views.state, name="state"),
    path("answers/", views.answers, name="answers"),
    path("manifest.webmanifest", install_views.manifest, name="manifest"),
]
