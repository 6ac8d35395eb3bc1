"""Administrators hear of a backup that failed, and of backups that would not help on the day they are needed."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from accounts.models import User
from cases.models import Office
from office.alarms import Alarm
from office.backup import choices, folder
from office.backup.places import Folder
from office.backup.tables import BackupState

OLD_AFTER = timedelta(days=4)  # Longer than a weekend with a holiday, when the computer may be off.
TAKEN_AWAY_EVERY = timedelta(days=14)
SHEET_SEEN_EVERY = timedelta(days=365)


def alarms(user: User) -> Iterator[Alarm]:
    """From the record alone: a backup disk that hangs must not hang Today."""
    if not user.is_administrator:
        return
    office, page = Office.load(), reverse("backups")
    if not (office.backed_up_at or office.backup_problem):  # The first is minutes away.
        return
    state, chosen = BackupState.load(), choices.load()
    if office.backup_problem:
        yield Alarm(f"The last backup {'failed' if state.failed_at else 'had a problem'}.", path=page, urgent=True)
    elif office.backed_up_at and _is_older(office.backed_up_at, OLD_AFTER):
        yield Alarm(f"The last backup was {timesince(office.backed_up_at)} ago.", path=page, link="Back it up")
    if settings.DEMO:
        return
    if not chosen.key:
        advice = "Anyone who has one can read every record."
        yield Alarm("Backups are not encrypted yet.", advice, reverse("recovery_sheet"), "Print the recovery sheet")
    elif _is_older(chosen.sheet_seen_at, SHEET_SEEN_EVERY):
        advice = "If this computer is lost, nothing else opens the backups."
        yield Alarm("Find the recovery sheet, as you do once a year.", advice, reverse("type_sheet_back"), "Check it")
    stay = state.on_records_disk or folder.chosen_place(chosen) == Folder(folder.default())
    if stay and not chosen.after_release and _is_older(state.left_disk_at, TAKEN_AWAY_EVERY):
        yield Alarm("Backups stay on the same disk as the records.", "If it fails, both are lost.", page, "Move them")


def _is_older(moment: datetime | None, age: timedelta) -> bool:
    return moment is None or timezone.now() - moment > age
