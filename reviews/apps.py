from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from cases import changes
        from reviews.services.buyers import follow_transfer

        changes.mend.insert(0, follow_transfer)  # Before letters are checked against the case.
