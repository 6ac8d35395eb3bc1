from django.apps import AppConfig


class CasesConfig(AppConfig):
    name = "cases"

    def ready(self) -> None:
        from cases import changes
        from cases.letters.checking import check_waiting

        changes.mend.append(check_waiting)
