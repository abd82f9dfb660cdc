from django.urls import path

from . import progress_views, study_views

app_name = "progress"
urlpatterns = [
    path("study/", study_views.study, name="study"),
    path("study/plan/", study_views.plan, name="plan"),
    path("study/bookmarks/<slug:item_id>/", study_views.bookmark, name="bookmark"),
    path("study/<uuid:round_id>/", study_views.round_summary, name="round"),
    path("study/<uuid:round_id>/<int:number>/", study_views.round_item, name="round-item"),
    path("progress/", progress_views.overview, name="overview"),
    path("progress/misconceptions/", progress_views.misconceptions, name="misconceptions"),
    path("progress/history/", progress_views.history, name="history"),
    path("progress/history/<int:answer_id>/", progress_views.past_answer, name="answer"),
    path("progress/anki/<slug:source>/", progress_views.deck, name="anki"),
]
