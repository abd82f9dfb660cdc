from django.urls import path

from . import views

app_name = "diagnose"
urlpatterns = [path("", views.page, name="page")]
