"""When the office backs itself up, and what administrators are told of it."""

import logging
from datetime import datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from accounts.refusals import Refused
from cases.models import Office
from office.backup import folder, schema
from office.backup.writing import Backup

log = logging.getLogger(__name__)

NIGHTLY_AT = time(2)
OLD_AFTER = timedelta(days=4)  # Longer than a weekend with a holiday, when the computer may be off.


def is_automatic() -> bool:
    """An office with workers may keep its documents elsewhere, so it must name a place with room for them."""
    return not settings.REDIS_URL or bool(settings.BACKUP_DIR)


def is_due() -> bool:
    now = timezone.localtime()
    night = datetime.combine(now.date() - timedelta(days=now.time() < NIGHTLY_AT), NIGHTLY_AT, now.tzinfo)
    nightly = [each.made_at for each in folder.kept_in(folder.current()) if each.kind == folder.Kind.NIGHTLY]
    return is_automatic() and not any(night <= made_at <= now for made_at in nightly) and schema.holds_an_office()


def back_up() -> tuple[Path, Backup]:
    try:
        path, backup = folder.add(folder.Kind.NIGHTLY, folder.current())
    except folder.Busy:
        raise
    except Exception as error:
        told = error.message if isinstance(error, Refused) else "The backup failed. The log says why."
        _note(backup_problem=told)
        raise
    note_success(backup)
    return path, backup


def note_success(backup: Backup) -> None:
    _note(backed_up_at=backup.manifest.made_at, backup_problem=backup.problem)


def is_old(office: Office) -> bool:
    """An office that backs itself up has its first backup, or a problem to show, within minutes."""
    if office.backed_up_at is None:
        return not is_automatic()
    return timezone.now() - office.backed_up_at > OLD_AFTER


def _note(**changes: object) -> None:
    try:
        Office.objects.update(**changes)
    except DatabaseError:  # A full disk, say. What became of the backup is the news, and must not be hidden by this.
        log.exception("The outcome of the backup could not be recorded")
