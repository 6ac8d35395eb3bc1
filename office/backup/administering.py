"""What an administrator can do about backups without a command line."""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from accounts.models import User
from accounts.refusals import NotAllowed, Refused
from cases.access import ADMINISTRATOR, a_filed_case_of
from cases.models import Office
from cases.settings_log import Subject, record_change
from office.backup import age, choices, disk, folder, routine
from office.backup.choices import BucketChoice, Choices
from office.backup.places import Bucket
from office.backup.tables import BackupState
from office.backup.writing import Backup

_ENDPOINT = re.compile(r"https?://([A-Za-z0-9.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?")
_BUCKET = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_REGION = re.compile(r"[A-Za-z0-9-]*")
_TRIAL = "trial.txt"


def back_up_now(*, actor: User) -> Backup | None:
    """None if it is left to the background, since no page waits for a bucket."""
    ADMINISTRATOR.require(actor)
    if not isinstance(folder.destination(choices.load()), Bucket):
        return routine.back_up()[1]
    BackupState.note(asked_at=timezone.now())
    routine.wake()
    return None


def encrypt_kept(*, actor: User, now: datetime) -> None:
    ADMINISTRATOR.require(actor)
    if not choices.load().key:
        raise Refused("Print the recovery sheet first.")
    with transaction.atomic():
        BackupState.note(encrypting_kept=True, encrypting_problem="")
        record_change(Subject.OFFICE, "Had the backups already kept encrypted", actor=actor, now=now)
        routine.wake()


def download(*, actor: User, now: datetime) -> tuple[str, Iterator[bytes]]:
    """Its name and its content, which is made as it is sent. It counts as a backup only once all of it has gone."""
    ADMINISTRATOR.require(actor)
    if own := a_filed_case_of(actor):
        raise NotAllowed(
            f"You are on the applicant's side of case {own.number}, so you cannot download the office's notes on "
            "it. Ask another administrator."
        )
    backup = Backup(choices.load())
    chunks = backup.chunks()
    try:
        first = next(chunks)  # Reads the database, while a page can still say what went wrong.
    except OSError as error:
        raise Refused(f"The backup could not be made: {disk.why(error)}.") from error
    record_change(Subject.OFFICE, "Downloaded a backup", actor=actor, now=now)

    def rest() -> Iterator[bytes]:
        with closing(chunks):
            tar = chain([first], chunks)
            yield from age.encrypted(tar, backup.key) if backup.key else tar
        routine.note_success(backup, left_disk=True)

    ending = f"-{age.label(backup.key)}.tar.age" if backup.key else ".tar"
    return f"stormdesk-{timezone.localtime():%Y-%m-%d-%H%M}{ending}", rest()


def why_folder_is_fixed() -> str:
    if settings.DEMO:
        return "The demo keeps its backups in its own folder."
    return "STORMDESK_BACKUPS names the folder, on the server." if settings.BACKUP_DIR else ""


def why_no_bucket(chosen: Choices) -> str:
    if settings.DEMO:
        return why_folder_is_fixed()
    return "" if chosen.key else "Print the recovery sheet first. Only encrypted backups go to a bucket."


def choose_folder(typed: str, *, actor: User, now: datetime) -> None:
    """With nothing typed, backups go back to the data folder. Those already made stay where they are."""
    ADMINISTRATOR.require(actor)
    if (fixed := why_folder_is_fixed()) and (typed or not choices.load().bucket):
        raise Refused(fixed)
    try:
        path = _own_folder_in(typed) if typed else folder.default()
        _send_to("" if path == folder.default() else str(path), None, actor, now)
    except OSError as error:
        raise Refused(f"Stormdesk cannot write there: {disk.why(error)}.", field="folder") from error


def choose_bucket(*, endpoint: str, name: str, actor: User, now: datetime, **keys: str) -> None:
    """Call it outside a transaction: the bucket is tried first. Its saved secret never follows to another server."""
    ADMINISTRATOR.require(actor)
    chosen = choices.load()
    if why := why_no_bucket(chosen):
        raise Refused(why)
    endpoint = (endpoint if "://" in endpoint else f"https://{endpoint}").rstrip("/")
    if not _ENDPOINT.fullmatch(endpoint):
        raise Refused("Enter the service's address alone, like https://s3.storage.example.", field="endpoint")
    if not _BUCKET.fullmatch(name):
        raise Refused("Enter the bucket's name alone: letters, digits, dots and hyphens.", field="name")
    if not _REGION.fullmatch(keys["region"]):
        raise Refused("Enter the region's short name, like us-east-2, or leave it empty.", field="region")
    saved = chosen.bucket
    if not keys["secret_key"]:
        if not saved or (saved.endpoint, saved.access_key) != (endpoint, keys["access_key"]):
            raise Refused("Enter the secret key.", field="secret_password")
        keys["secret_key"] = saved.secret_key
    bucket = BucketChoice(endpoint=endpoint, name=name, prefix=saved.prefix if saved else _own_name(), **keys)
    names = _try(Bucket(bucket))
    with transaction.atomic():
        _send_to(chosen.folder, bucket, actor, now)
        BackupState.note(in_bucket=names)


def _try(bucket: Bucket) -> list[str]:
    try:
        with bucket.writing(_TRIAL) as file:
            file.write(b"Stormdesk can write here.")
        bucket.open(_TRIAL).close()
        bucket.delete(_TRIAL)
        return bucket.names()
    except (OSError, ValueError) as error:  # boto3 raises the second for an address that cannot be one.
        why = disk.why(error) if isinstance(error, OSError) else "its address is not valid"
        raise Refused(f"Stormdesk cannot use that bucket: {why}.") from error


def _send_to(path: str, bucket: BucketChoice | None, actor: User, now: datetime) -> None:
    with choices.changing() as chosen:
        before = str(folder.chosen_place(chosen))
        chosen.folder, chosen.bucket, chosen.after_release = path, bucket, False
        after = folder.chosen_place(chosen)
        if str(after) != before:
            change = [(after.kind.capitalize(), before, str(after))]
            record_change(Subject.OFFICE, f"Changed the backup {after.kind}", change, actor=actor, now=now)
            BackupState.note(on_records_disk=after.is_on_records_disk(), left_disk_at=None)
        routine.wake()


def _own_name() -> str:
    """For the office, so that two offices in one place never clear out each other's backups."""
    return f"stormdesk-{slugify(Office.load().name) or 'backups'}"


def _own_folder_in(typed: str) -> Path:
    place = Path(typed)
    if not place.is_absolute():
        how = "like E:\\Backups" if sys.platform == "win32" else "starting with /. Under WSL, drive E: is /mnt/e"
        raise Refused(f"Enter the whole path, {how}.", field="folder")
    if not place.is_dir():
        raise Refused("The computer that runs Stormdesk has no such folder. Is its disk connected?", field="folder")
    place = place.resolve()
    if {"static", "docs"} & set(place.parts) and place.is_relative_to(Path(settings.ASSETS_DIR).resolve()):
        raise Refused("Anyone on the web can read that folder. Choose another.", field="folder")
    is_own = place.name == _own_name() or place in (folder.chosen_folder(choices.load()).path, folder.default())
    own = place if is_own else place / _own_name()
    own.mkdir(mode=0o700, exist_ok=True)
    tempfile.TemporaryFile(dir=own).close()
    return own
