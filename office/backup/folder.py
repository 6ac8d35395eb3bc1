"""The backups that the office makes by itself, in a folder or a bucket. They share one copy of each document."""

import logging
import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.refusals import Refused
from cases.models import Office
from office.backup import age, choices, orphaned_copies, sealing
from office.backup.choices import Choices
from office.backup.copies import Copies, Links
from office.backup.places import Bucket, Folder, Place
from office.backup.writing import Backup

log = logging.getLogger(__name__)

NEWEST_KEPT, WEEKS_KEPT, MONTHS_KEPT, UPGRADES_KEPT = 10, 8, 12, 5


class Kind(models.TextChoices):
    NIGHTLY = "nightly", "Nightly"
    BEFORE_UPGRADE = "before-upgrade", "Before an upgrade"
    BEFORE_RESTORE = "before-restore", "Before a restore"


_NAME = re.compile(
    rf"(?P<time>\d{{4}}-\d\d-\d\d-\d{{6}})(-(?P<sheet>{age.LABEL}))?-(?P<kind>{'|'.join(Kind.values)})"
    r"(-(?P<number>[1-9]\d*))?\.tar(?(sheet)\.age)"
)
_TIME = "%Y-%m-%d-%H%M%S"


@dataclass(frozen=True, order=True)
class Kept:
    made_at: datetime
    kind: Kind
    number: int = 0  # Tells apart those of the same second.
    sheet: str = ""  # The label of its key, if it is encrypted.

    @property
    def name(self) -> str:
        parts = (f"{self.made_at:{_TIME}}", self.sheet, self.kind.value, self.number)
        return f"{'-'.join(str(part) for part in parts if part)}.tar{'.age' if self.sheet else ''}"


def default() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def before_upgrades() -> Path:
    """Apart from the others, since these are not encrypted and the others get copied to sticks."""
    return Path(settings.DATA_DIR) / "before-upgrade"


def chosen_place(chosen: Choices) -> Place:
    return Bucket(chosen.bucket) if chosen.bucket else chosen_folder(chosen)


def chosen_folder(chosen: Choices) -> Folder:
    return Folder(settings.BACKUP_DIR or (Path(chosen.folder) if chosen.folder else default()))


def in_force(chosen: Choices) -> Choices:
    """A trial restore must not write among the real backups, and it is never released."""
    if chosen.after_release and Office.objects.exclude(held_since=None).exists():
        return chosen.model_copy(update={"folder": "", "bucket": None})
    return chosen


def destination(chosen: Choices) -> Place:
    return chosen_place(in_force(chosen))


def sheet_of(key: str) -> str:
    return age.label(key) if key else ""


def kept_among(names: Iterable[str]) -> list[Kept]:
    """Newest first. Files under other names are not ours, and are never touched."""
    found, zone = [], timezone.get_current_timezone()
    for name in filter(None, map(_NAME.fullmatch, names)):
        with suppress(ValueError):
            made_at = datetime.strptime(name["time"], _TIME).replace(tzinfo=zone)
            found.append(Kept(made_at, Kind(name["kind"]), int(name["number"] or 0), name["sheet"] or ""))
    return sorted(found, reverse=True)


def add(kind: Kind, place: Place, chosen: Choices) -> tuple[str, Backup]:
    """Returns the new backup's address too."""
    return _add(kind, Copies(place, chosen.key, choices.known_keys(chosen)), chosen)


def keep_before_upgrade() -> str:
    """Not encrypted, so that every earlier release reads it. It lies beside the records, which are not either."""
    return _add(Kind.BEFORE_UPGRADE, Links(Folder(before_upgrades())), choices.load())[0]


def keep_before_restore(chosen: Choices) -> str:
    """An unplugged backup disk must not keep the office from coming back."""
    try:
        return add(Kind.BEFORE_RESTORE, destination(chosen), chosen)[0]
    except Refused:
        if destination(chosen) == Folder(default()):
            raise
        return add(Kind.BEFORE_RESTORE, Folder(default()), chosen)[0]


def _add(kind: Kind, copies: Copies, chosen: Choices) -> tuple[str, Backup]:
    place, backup = copies.place, Backup(chosen, encrypt=bool(copies.key), beside=copies)
    with place.to_ourselves():
        earlier = kept_among(place.names())
        new = _next(kind, sheet_of(backup.key), earlier)
        with closing(backup.chunks()) as chunks:
            sealing.put_and_check(place, new.name, chunks, backup.key)
        if kind != Kind.BEFORE_RESTORE:  # The backup that is about to be restored may be past its time.
            _prune(copies, new, earlier, chosen.keys)
    return place.address_of(new.name), backup


def _next(kind: Kind, sheet: str, earlier: list[Kept]) -> Kept:
    now = timezone.localtime().replace(microsecond=0)
    taken = {each.number for each in earlier if (each.kind, f"{each.made_at:{_TIME}}") == (kind, f"{now:{_TIME}}")}
    return Kept(now, kind, next(n for n in count() if n != 1 and n not in taken), sheet)


def _prune(copies: Copies, new: Kept, earlier: list[Kept], keys: list[str]) -> None:
    # One under any other key is another office's, or this one's before it was set up afresh.
    sheets = {"", *map(age.label, keys)}
    ours = [each for each in earlier if each.sheet in sheets]
    old = [each for each in expired([new, *ours]) if each != new]  # The computer's clock may be behind.
    try:
        for each in old:
            copies.place.delete(each.name)
        if old:
            orphaned_copies.remove(copies.place, copies.key, keys)
    except OSError as error:  # A bucket may forbid it, and the new backup is none the worse for that.
        log.warning("Old backups could not be removed from %s: %s", copies.place, error)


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
