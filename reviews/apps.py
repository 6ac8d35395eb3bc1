import pkgutil
from importlib import import_module

from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from cases import changes
        from reviews import kinds
        from reviews.services.buyers import follow_transfer

        for module in pkgutil.iter_modules(kinds.__path__):
            import_module(f"reviews.kinds.{module.name}")
        changes.mend.insert(0, follow_transfer)  # Before letters are checked against the case.
