from django.urls import path

from portal.backup import pages, recovery_sheet, restored

urlpatterns = [
    path("settings/backups/", pages.index, name="backups"),
    path("settings/backups/folder/", pages.choose_folder, name="backup_folder"),
    path("settings/backups/bucket/", pages.choose_bucket, name="backup_bucket"),
    path("settings/backups/sheet/", recovery_sheet.sheet, name="recovery_sheet"),
    path("settings/backups/sheet/check/", recovery_sheet.type_back, name="type_sheet_back"),
    path("settings/backups/download/", pages.download, name="download_backup"),
    path("office/restored/", restored.fell_due, name="restored"),
    path("office/restored/numbers/", restored.skip_numbers, name="skip_numbers"),
]
