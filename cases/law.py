from django.conf import settings

from ordinance.law import Law
from ordinance.towns import for_town, load


def law() -> Law:
    """The ordinance that this office administers."""
    return for_town(settings.TOWN_PARAMETERS) if settings.TOWN_PARAMETERS else load()


def local(text: str) -> str:
    """Our own words with this town's name for itself, its sections and its figures: see `Law.localized`."""
    return law().localized(text)
