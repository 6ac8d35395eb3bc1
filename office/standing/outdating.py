"""What, besides a change to one case, gives a case its stored row or makes rows stale."""

from typing import Any

from django.conf import settings
from django.db import connection

from cases import clock
from cases.models import Case, IndexCard, Office
from cases.models.office import SettingsChange
from office.backup.schema import Schema
from office.standing import storing
from office.standing.tables import StoredStanding
from permits.models.construction.log import Rainfall

_NO_BEARING = (SettingsChange.Subject.STAFF, SettingsChange.Subject.WORDING, SettingsChange.Subject.MAP)


def case_saved(instance: Case, created: bool, **_: Any) -> None:
    """So that lists find what is stale from an index, without looking for cases that have no row."""
    if created:
        StoredStanding.objects.create(case_id=instance.pk)


def rain_saved(instance: Rainfall, **_: Any) -> None:
    if not instance.case_id:
        storing.outdate_sites()


def setting_changed(instance: SettingsChange, **_: Any) -> None:
    """The calendar and the release of a restored office are among these."""
    if instance.subject not in _NO_BEARING:
        storing.outdate_busy()


def migrated(**_: Any) -> None:
    """After an upgrade every row is of another edition, and the first page would have to work out the busy ones.

    An earlier release's search cards are rewritten too.
    """
    if StoredStanding._meta.db_table not in connection.introspection.table_names():
        return
    if not (StoredStanding.objects.exists() and Schema.of_database().is_current):
        return
    IndexCard.rewrite_outdated()
    outdated = StoredStanding.objects.exclude(edition=storing.edition()).exists()
    if outdated and Office.objects.filter(is_demo=settings.DEMO).exists():
        storing.store_stale(clock.now(), most_quiet=2000)
