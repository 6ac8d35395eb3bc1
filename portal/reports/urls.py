from django.urls import path

from portal.audit import findings
from portal.backup import pages, recovery_sheet, restored
from portal.exports import pages as exporting
from portal.imports import pages as importing
from portal.reports import pages as reports

urlpatterns = [
    path("office/reports/", reports.index, name="reports"),
    path("office/reports/<slug:key>/", reports.report, name="office_report"),
    path("office/reports/<slug:key>/<slug:part>/", reports.figure, name="report_figure"),
    path("office/import/", importing.start, name="import"),
    path("office/import/<slug:kind>/template/", importing.blank, name="import_template"),
    path("office/import/<slug:kind>/<int:pk>/", importing.preview, name="import_preview"),
    path("office/imports/<int:pk>/undo/", importing.undo, name="undo_import"),
    path("findings/<int:pk>/", findings.close, name="close_finding"),
    path("office/export/", exporting.everything, name="export"),
    path("settings/backups/", pages.index, name="backups"),
    path("settings/backups/folder/", pages.choose_folder, name="backup_folder"),
    path("settings/backups/bucket/", pages.choose_bucket, name="backup_bucket"),
    path("settings/backups/sheet/", recovery_sheet.sheet, name="recovery_sheet"),
    path("settings/backups/sheet/check/", recovery_sheet.type_back, name="type_sheet_back"),
    path("settings/backups/download/", pages.download, name="download_backup"),
    path("office/restored/", restored.fell_due, name="restored"),
    path("office/restored/numbers/", restored.skip_numbers, name="skip_numbers"),
    path("applications/<int:pk>/lost-notice/", restored.lost_notice, name="lost_notice"),
]
