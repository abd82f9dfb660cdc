from django.urls import path

from . import learner_views, statistics_views, views

app_name = "bank"
urlpatterns = [
    path("teach/statistics/", statistics_views.item_list, name="statistics"),
    path("teach/statistics/<slug:item_id>/", statistics_views.item_page, name="item"),
    path("teach/reports/", views.reports, name="reports"),
    path("teach/regrade/", views.regrade, name="regrade"),
    path("teach/export/", views.export, name="export"),
    path("report/<slug:item_id>/", learner_views.report, name="report"),
    path("corrections/dismiss/", learner_views.dismiss, name="dismiss"),
]
