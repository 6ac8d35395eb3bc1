"""Documents in a folder."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DiskStore(FileSystemStorage):
    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[bytes]") -> str:
        """On disk, under its name, before the database says that it is."""
        draft, path = f"{name}.{secrets.token_hex(8)}.part", Path(self.path(name))
        try:
            super()._save(draft, content)  # type: ignore[misc]
            _sync(self.path(draft))
            os.replace(self.path(draft), path)
        except OSError:
            with suppress(OSError):
                self.delete(draft)
            raise
        sync_folder(path.parent)
        sync_folder(path.parent.parent)
        return name


def sync_folder(folder: Path) -> None:
    """So that the names in it survive a power cut."""
    with suppress(OSError):  # Some network drives cannot.
        _sync(folder)


def _sync(path: str | Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if os.path.isdir(path) else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
