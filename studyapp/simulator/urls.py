from django.urls import path

from . import views

app_name = "simulator"
urlpatterns = [path("", views.page, name="page")]
