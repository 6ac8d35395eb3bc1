"""A restored office is held: what happened after its backup is missing, so a date that has passed proves nothing."""

from django.db.models import QuerySet

from cases.models import Office


def held_office() -> QuerySet[Office]:
    """Has a row until an administrator releases the office."""
    return Office.objects.filter(held_since__isnull=False)


def is_held() -> bool:
    return held_office().exists()
