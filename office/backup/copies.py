"""The copies of documents that the backups in one place share: a folder for each key, and one not encrypted."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage

from office.backup import age, disk, sealing
from office.backup.places import Folder, Place

_NAME = re.compile(r"[^/]+/(?P<path>[0-9a-f]{2}/(?P<sha256>[0-9a-f]{64}))(\.age)?")


def folder_for(key: str) -> str:
    return f"documents-{age.label(key)}" if key else "documents"


def name_for(path: str, key: str) -> str:
    return f"{folder_for(key)}/{path}{'.age' if key else ''}"


def found_in(place: Place, key: str) -> Iterator[re.Match[str]]:
    """Those that are ours to move or remove. If backups go into a data folder, its `documents` are not copies."""
    if not key and isinstance(place, Folder):
        is_store = (place.path / folder_for(key)).resolve() == settings.MEDIA_ROOT.resolve()
        if is_store or (place.path / "secret-key").exists():
            return iter(())
    return filter(None, (_NAME.fullmatch(name) for name, _ in place.sizes(folder_for(key))))


class Copies:
    """New ones are made with `key`. Any of them can be read, so a change of key that was cut short loses nothing."""

    def __init__(self, place: Place, key: str, other_keys: Sequence[str]) -> None:
        self.place, self.key, self._other_keys = place, key, other_keys
        self._listed, self._sizes = "", dict[str, int]()

    @cached_property
    def _keys(self) -> list[str]:
        there = self.place.names()
        return [self.key, *(key for key in (*self._other_keys, "") if key != self.key and folder_for(key) in there)]

    def holds(self, path: str, sha256: str, size: int, *, reread: bool) -> bool:
        """Ask in the order of the paths: one listing then answers for many, which matters in a bucket."""
        name = name_for(path, self.key)
        if (folder := name.rpartition("/")[0]) != self._listed:
            self._listed, self._sizes = folder, dict(self.place.sizes(folder))
        found = self._sizes.get(name, -1)
        if found < age.least_size(size) if self.key else found != size:
            return False
        with suppress(OSError):
            return not reread or sealing.get(self.place, name, self.key) == sha256
        return False

    def keep(self, path: str, content: IO[bytes], size: int) -> None:
        with self.place.writing(name_for(path, self.key), size) as file:
            sealing.write(disk.chunks_of(content), file, self.key)

    def fetch(self, path: str, sha256: str, into: IO[bytes] | None = None) -> bool:
        """Whether there is a sound copy under any key."""
        return any(sealing.get(self.place, name_for(path, key), key, into) == sha256 for key in self._keys)

    def find(self, path: str) -> str | None:
        """The name of any copy, sound or not."""
        names = (name_for(path, key) for key in self._keys)
        return next((name for name in names if name in dict(self.place.sizes(name.rpartition("/")[0]))), None)


class Links(Copies):
    """In the data folder a second name for the stored file will do, and takes no room."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder, "", ())
        self._folder = folder

    def keep(self, path: str, content: IO[bytes], size: int) -> None:
        try:
            os.link(default_storage.path(path), self._folder.make_way_for(name_for(path, "")))
        except (OSError, NotImplementedError):  # The documents are in a bucket, or on another disk.
            super().keep(path, content, size)
