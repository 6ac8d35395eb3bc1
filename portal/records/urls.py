from django.urls import path

from portal.records import exporting, importing, reports

urlpatterns = [
    path("office/reports/", reports.index, name="reports"),
    path("office/reports/<slug:key>/", reports.report, name="office_report"),
    path("office/reports/<slug:key>/<slug:part>/", reports.figure, name="report_figure"),
    path("office/import/", importing.start, name="import"),
    path("office/import/<slug:kind>/template/", importing.blank, name="import_template"),
    path("office/import/<slug:kind>/<int:pk>/", importing.preview, name="import_preview"),
    path("office/export/", exporting.everything, name="export"),
]
