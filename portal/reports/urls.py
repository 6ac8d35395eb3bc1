from django.urls import path

from portal.reports import pages

urlpatterns = [
    path("office/reports/", pages.index, name="reports"),
    path("office/reports/<slug:key>/", pages.report, name="office_report"),
    path("office/reports/<slug:key>/<slug:part>/", pages.figure, name="report_figure"),
]
