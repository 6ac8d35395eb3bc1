from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save


class OfficeConfig(AppConfig):
    name = "office"

    def ready(self) -> None:
        from cases import changes
        from office.standing import outdating, storing

        changes.copy.append(storing.follow_change)
        post_save.connect(outdating.case_saved, "cases.Case")
        post_save.connect(outdating.rain_saved, "permits.Rainfall")
        post_save.connect(outdating.setting_changed, "cases.SettingsChange")
        post_migrate.connect(outdating.migrated, self)
