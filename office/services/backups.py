"""What an administrator can do about backups without a command line."""

import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils.text import slugify

from accounts.models import User
from accounts.refusals import NotAllowed, Refused
from cases.access import ADMINISTRATOR, a_filed_case_of
from cases.models import Office
from cases.settings_log import Subject, record_change
from office.backup import disk, folder, routine
from office.backup.writing import Backup


def back_up_now(*, actor: User) -> Backup:
    ADMINISTRATOR.require(actor)
    return routine.back_up()[1]


def download(*, actor: User, now: datetime) -> Iterator[bytes]:
    """Made as it is sent. It counts as a backup only once all of it has gone."""
    ADMINISTRATOR.require(actor)
    if own := a_filed_case_of(actor):
        raise NotAllowed(
            f"You are on the applicant's side of case {own.number}, so you cannot download the office's notes on "
            "it. Ask another administrator."
        )
    backup = Backup()
    chunks = backup.chunks(scratch=settings.DATA_DIR)
    try:
        first = next(chunks)  # Reads the database, while a page can still say what went wrong.
    except OSError as error:
        raise Refused(f"The backup could not be made: {disk.why(error)}.") from error
    record_change(Subject.OFFICE, "Downloaded a backup", actor=actor, now=now)

    def rest() -> Iterator[bytes]:
        yield first
        yield from chunks
        routine.note_success(backup)

    return rest()


def why_folder_is_fixed() -> str:
    if settings.DEMO:
        return "The demo keeps its backups in its own folder."
    return "STORMDESK_BACKUPS sets this folder, on the server." if settings.BACKUP_DIR else ""


def choose_folder(typed: str, *, actor: User, now: datetime) -> None:
    """With nothing typed, backups go back to the data folder. Those already made stay where they are."""
    ADMINISTRATOR.require(actor)
    if fixed := why_folder_is_fixed():
        raise Refused(fixed)
    before = folder.current()
    try:
        chosen = _own_folder_in(typed) if typed else folder.default()
        folder.remember(chosen)
    except OSError as error:
        raise Refused(f"Stormdesk cannot write there: {disk.why(error)}.", field="folder") from error
    if chosen != before:
        record_change(
            Subject.OFFICE, "Changed the backup folder", [("Folder", str(before), str(chosen))], actor=actor, now=now
        )


def _own_folder_in(typed: str) -> Path:
    """Named for the office, so that two offices on one disk never clear out each other's backups."""
    place = Path(typed)
    if not place.is_absolute():
        raise Refused("Enter the whole path, starting with /. Under Windows, drive E: is /mnt/e.", field="folder")
    if not place.is_dir():
        raise Refused("The computer that runs Stormdesk has no such folder. Is its disk connected?", field="folder")
    place = place.resolve()
    if "static" in place.parts and place.is_relative_to(Path(settings.ASSETS_DIR).resolve()):
        raise Refused("Anyone on the web can read that folder. Choose another.", field="folder")
    name = f"stormdesk-{slugify(Office.load().name) or 'backups'}"
    own = place if place.name == name or place in (folder.current(), folder.default()) else place / name
    own.mkdir(mode=0o700, exist_ok=True)
    tempfile.TemporaryFile(dir=own).close()
    return own
