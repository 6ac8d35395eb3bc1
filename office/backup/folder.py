"""The folder of backups that the office makes by itself. They share one copy of each document."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.refusals import Refused
from office.backup import disk
from office.backup.writing import Backup

NEWEST_KEPT, WEEKS_KEPT, MONTHS_KEPT, UPGRADES_KEPT = 10, 8, 12, 5


class Kind(models.TextChoices):
    NIGHTLY = "nightly", "Nightly"
    BEFORE_UPGRADE = "before-upgrade", "Before an upgrade"
    BEFORE_RESTORE = "before-restore", "Before a restore"


_NAME = re.compile(rf"(\d{{4}}-\d\d-\d\d-\d{{6}})-({'|'.join(Kind.values)})(-\d+)?\.tar")
_TIME = "%Y-%m-%d-%H%M%S"


class Busy(Refused):
    """Another backup is being written into the folder."""


@dataclass(frozen=True, order=True)
class Kept:
    made_at: datetime
    kind: Kind
    path: Path


def default() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def current() -> Path:
    """The choice is this computer's, not the database's: a trial restore must not write among the real backups."""
    chosen = _choice().read_text("utf-8").strip() if _choice().exists() else ""
    return settings.BACKUP_DIR or (Path(chosen) if chosen else default())


def remember(folder: Path) -> None:
    with disk.whole_file(_choice()) as file:
        file.write(b"" if folder == default() else bytes(folder))


def kept_in(folder: Path) -> list[Kept]:
    """Newest first. Files under other names are not ours, and are never touched."""
    found, zone = [], timezone.get_current_timezone()
    with suppress(OSError):
        for path in folder.iterdir():
            if name := _NAME.fullmatch(path.name):
                with suppress(ValueError):
                    found.append(Kept(datetime.strptime(name[1], _TIME).replace(tzinfo=zone), Kind(name[2]), path))
    return sorted(found, reverse=True)


def add(kind: Kind, folder: Path) -> tuple[Path, Backup]:
    try:
        if folder == default():
            folder.mkdir(mode=0o700, exist_ok=True)
        elif not folder.is_dir():  # Making it would fill the empty place where its disk belongs.
            raise Refused(f"The backup folder {folder} is not there. Connect its disk, or choose another folder.")
        with disk.lock(folder / ".lock", busy=Busy("A backup is being made now. Look again in a few minutes.")):
            for pattern in (f".*{disk.PARTIAL}", f"documents/*/.*{disk.PARTIAL}"):
                for left_by_a_crash in folder.glob(pattern):
                    left_by_a_crash.unlink()
            path, backup = _new_name(kind, folder), Backup(beside=folder)
            backup.write_to(path)
            # The new one is spared by name, in case the computer's clock is behind.
            for old in expired(kept_in(folder)):
                if old.path != path:
                    old.path.unlink()
    except OSError as error:
        raise Refused(f"The backup folder {folder} cannot be used: {disk.why(error)}.") from error
    return path, backup


def keep_safety_copy(kind: Kind) -> Path:
    """An unplugged backup disk must not keep the office from starting."""
    try:
        return add(kind, current())[0]
    except Refused:
        if current() == default():
            raise
        return add(kind, default())[0]


def expired(kept: list[Kept]) -> list[Kept]:
    """Counted in backups and not in days, so that a computer left off for a year loses none."""
    nightly = sorted(each for each in kept if each.kind == Kind.NIGHTLY)
    upgrades = sorted(each for each in kept if each.kind == Kind.BEFORE_UPGRADE)
    spared = {
        *nightly[-NEWEST_KEPT:],
        *_first_of_each(nightly, lambda moment: moment.isocalendar()[:2])[-WEEKS_KEPT:],
        *_first_of_each(nightly, lambda moment: (moment.year, moment.month))[-MONTHS_KEPT:],
        *upgrades[-UPGRADES_KEPT:],
    }
    return [each for each in (*nightly, *upgrades) if each not in spared]


def _first_of_each(oldest_first: list[Kept], period: Callable[[datetime], Hashable]) -> list[Kept]:
    return sorted({period(each.made_at): each for each in reversed(oldest_first)}.values())


def _new_name(kind: Kind, folder: Path) -> Path:
    stem, number = f"{timezone.localtime():{_TIME}}-{kind.value}", 1
    path = folder / f"{stem}.tar"
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.tar"
    return path


def _choice() -> Path:
    return Path(settings.DATA_DIR) / "backup-folder"
