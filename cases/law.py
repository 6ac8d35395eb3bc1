"""The ordinance that this office administers: the parameter file's, or else the one kept with the office."""

from collections.abc import Callable

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.utils.functional import lazy

from ordinance.law import Law
from ordinance.towns import for_town, load, parsed

_kept: Law | None = None


def law() -> Law:
    if settings.TOWN_PARAMETERS:
        return for_town(settings.TOWN_PARAMETERS)
    return _kept or _first_read()


def follow(parameters: str) -> Law:
    """Called whenever the office's row is read, so that `law` is current without a query of its own."""
    global _kept
    _kept = town = parsed(parameters, "that is kept with the office") if parameters else load()
    return town


def local(text: str) -> str:
    """Our own words with this town's name for itself, its sections and its figures: see `Law.localized`."""
    return law().localized(text)


# For a label written at import, when the town is not known yet. A model's field takes such choices from a function,
# so that no town's words get into a migration.
local_label: Callable[[str], str] = lazy(local, str)


def _first_read() -> Law:
    office, tables = apps.get_model("cases", "Office"), connection.introspection
    if office._meta.db_table in tables.table_names():
        with connection.cursor() as cursor:
            columns = [column.name for column in tables.get_table_description(cursor, office._meta.db_table)]
        if "parameters" in columns:
            return follow(office.objects.values_list("parameters", flat=True).first() or "")
    return load()  # The database has yet to be migrated, and holds no parameters.
