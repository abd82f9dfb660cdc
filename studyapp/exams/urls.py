from django.urls import path

from . import views

app_name = "exams"
urlpatterns = [
    path("", views.home, name="home"),
    path("<uuid:sitting_id>/", views.sitting_page, name="sitting"),
    path("<uuid:sitting_id>/review/", views.review, name="review"),
    path("<uuid:sitting_id>/<int:number>/", views.question_page, name="question"),
]
