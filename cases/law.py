from django.conf import settings

from ordinance.law import Law, for_town, load


def law() -> Law:
    """The ordinance that this office administers."""
    return for_town(settings.TOWN_PARAMETERS) if settings.TOWN_PARAMETERS else load()
