"""When the office backs itself up, and the record of how that went."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, time, timedelta

from django.db import DatabaseError, transaction
from django.utils import timezone

from accounts.refusals import Refused
from cases.formatting import listed
from cases.models import Office
from office.backup import choices, folder, reencrypting, schema
from office.backup.choices import Choices
from office.backup.places import Bucket, Busy, Place
from office.backup.tables import BackupState
from office.backup.writing import Backup

log = logging.getLogger(__name__)

NIGHTLY_AT = time(2)
_asked = threading.Event()


def wake() -> None:
    transaction.on_commit(_asked.set)


def rest(seconds: float) -> None:
    """For the embedded scheduler, between two looks."""
    _asked.wait(seconds)
    _asked.clear()


def attend() -> None:
    """Old backups come first: their documents are then moved under the new key, and not copied a second time."""
    if not schema.holds_an_office():
        return
    for is_wanted, work in ((BackupState.load().encrypting_kept, encrypt_kept), (is_due(), back_up)):
        try:
            if is_wanted:
                work()
        except Refused as refusal:  # It is shown to administrators, and the next look tries again.
            log.warning("Backups: %s", refusal.message)


def is_due() -> bool:
    state, chosen, now = BackupState.load(), choices.load(), timezone.localtime()
    night = datetime.combine(now.date() - timedelta(days=now.time() < NIGHTLY_AT), NIGHTLY_AT, now.tzinfo)
    try:
        kept = folder.kept_among(folder.destination(chosen).names())
    except OSError:
        return True
    wanted = (folder.Kind.NIGHTLY, folder.sheet_of(chosen.key))  # A new sheet opens a backup from its first day.
    is_made = any((each.kind, each.sheet) == wanted and night <= each.made_at <= now for each in kept)
    return not is_made or bool(state.asked_at or state.failed_at)


def back_up() -> tuple[str, Backup]:
    chosen = choices.load()
    place = folder.destination(chosen)
    try:
        _settle(chosen)
        address, backup = folder.add(folder.Kind.NIGHTLY, place, chosen)
    except Busy:
        raise
    except Exception as error:
        told = error.message if isinstance(error, Refused) else "The log says why."
        with _noting():
            Office.objects.update(backup_problem=told)
            BackupState.note(failed_at=timezone.now(), asked_at=None)
        raise
    stayed = place.is_on_records_disk()
    with _noting():
        BackupState.note(failed_at=None, asked_at=None, on_records_disk=stayed)
    _note_names(place)
    note_success(backup, left_disk=not stayed)
    return address, backup


def encrypt_kept() -> None:
    chosen, damaged = choices.load(), []
    if not chosen.key:
        raise Refused("Print the recovery sheet first, in Settings, under Backups.")
    _settle(chosen)
    try:
        for place in reencrypting.places(chosen):
            damaged += reencrypting.encrypt(place, chosen)
            _note_names(place)
    except Busy:
        raise
    except Refused as refusal:
        with _noting():
            BackupState.note(encrypting_problem=refusal.message)
        raise
    problem = f"These are damaged, and were left as they are: {listed(damaged)}." if damaged else ""
    # A sheet that was typed back meanwhile has asked for this again.
    BackupState.note(encrypting_kept=choices.load().key != chosen.key, encrypting_problem=problem)
    if problem:
        raise Refused(problem)


def note_success(backup: Backup, *, left_disk: bool) -> None:
    """A download does not mend a destination that is failing, so that problem stays."""
    made_at = backup.manifest.made_at
    with _noting():
        Office.objects.update(backed_up_at=made_at)
        if not BackupState.load().failed_at:
            Office.objects.update(backup_problem=backup.problem)
        if left_disk:
            BackupState.note(left_disk_at=made_at)


def _settle(chosen: Choices) -> None:
    """This may be a worker with a data folder of its own, or an office that has been released since its restore."""
    try:
        choices.keep_here(chosen)
        if chosen.after_release and folder.in_force(chosen) is chosen:
            with choices.changing() as changed:
                changed.after_release = False
    except OSError as error:  # The database and the sheet have the key, and a full disk needs its backup the most.
        log.warning("The backups' key could not be copied into the data folder: %s", error)


def _note_names(place: Place) -> None:
    if isinstance(place, Bucket):
        with suppress(OSError):
            names = place.names()
            with _noting():
                BackupState.note(in_bucket=names)


@contextmanager
def _noting() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:  # A full disk, say. What became of the backup must not be hidden by this.
        if BackupState.exists_yet():
            log.error("The outcome of the backup could not be recorded: %s", error)
