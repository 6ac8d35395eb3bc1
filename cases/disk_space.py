"""How much room is left where the office keeps its records. The last of it is held back for filings and letters."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

_MB = 1024 * 1024
_ORDINARY_UPLOAD = 10 * _MB  # A photo, which is on the disk twice while it arrives.
_FULL_BELOW = 2 * _MB  # A save and its letters may no longer fit.


@dataclass(frozen=True)
class Disk:
    folder: Path
    total: int
    free: int

    @property
    def name(self) -> str:
        """Where it is mounted, or on Windows its drive."""
        folder = self.folder.resolve()
        return str(next((each for each in (folder, *folder.parents) if os.path.ismount(each)), folder.anchor))

    @property
    def reserve(self) -> int:
        return min(settings.DISK_RESERVE_MB * _MB, self.total // 10)

    @property
    def spare(self) -> int:
        """What uploads and other large files may take."""
        return self.free - self.reserve

    @property
    def is_filling(self) -> bool:
        return self.free < min(settings.DISK_WARNING_MB * _MB, self.total // 4)

    @property
    def refuses_uploads(self) -> bool:
        return self.spare < _ORDINARY_UPLOAD

    @property
    def is_full(self) -> bool:
        return self.free < _FULL_BELOW


def tightest() -> Disk:
    """The documents' folder may be a disk of its own."""
    folders = [each for each in (Path(settings.DATA_DIR), Path(settings.MEDIA_ROOT)) if each.is_dir()]
    usages = [(folder, shutil.disk_usage(folder)) for folder in folders or [Path.cwd()]]
    return min((Disk(folder, usage.total, usage.free) for folder, usage in usages), key=lambda disk: disk.spare)


def has_room_for(size: int) -> bool:
    return size <= tightest().spare
