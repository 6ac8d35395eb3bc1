"""A folder or a bucket that holds backups. A name is a path below it, and every failure is an OSError."""

import errno
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from django.conf import settings
from django.core.files import File

from accounts.refusals import Refused
from cases import disk_space
from office.backup import disk
from office.backup.choices import BucketChoice

if TYPE_CHECKING:
    from cases.stores.bucket import BucketStore


class Busy(Refused):
    def __init__(self) -> None:
        super().__init__("A backup is being made now. Look again in a few minutes.")


class Place(ABC):
    kind: str

    @contextmanager
    def to_ourselves(self) -> Iterator[None]:
        try:
            with self._locked():
                yield
        except OSError as error:
            raise Refused(f"The backup {self.kind} {self} cannot be used: {disk.why(error)}.") from error

    @abstractmethod
    def _locked(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def address_of(self, name: str) -> str:
        """As `stormdesk restore` takes it."""

    @abstractmethod
    def names(self) -> list[str]:
        """The files and folders at its top."""

    @abstractmethod
    def sizes(self, below: str) -> Iterator[tuple[str, int]]:
        """Every file at any depth."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]: ...

    @abstractmethod
    def writing(self, name: str, size: int = 0) -> AbstractContextManager[IO[bytes]]:
        """The file takes its name only once it is whole."""

    @abstractmethod
    def delete(self, name: str) -> None: ...

    @abstractmethod
    def is_on_records_disk(self) -> bool: ...


@dataclass(frozen=True)
class Folder(Place):
    path: Path
    kind = "folder"

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self.path.parent == settings.DATA_DIR:
            self.path.mkdir(mode=0o700, exist_ok=True)
        elif not self.path.is_dir():  # Making it would fill the empty place where its disk belongs.
            raise Refused(f"The backup folder {self} is not there. Connect its disk, or choose another folder.")
        with disk.lock(self.path / ".lock", busy=Busy()):
            for pattern in (f".*{disk.PARTIAL}", f"documents*/??/.*{disk.PARTIAL}"):
                for left_by_a_crash in self.path.glob(pattern):
                    left_by_a_crash.unlink()
            yield

    def address_of(self, name: str) -> str:
        return str(self.path / name)

    def names(self) -> list[str]:
        return [each.name for each in self.path.iterdir()]

    def sizes(self, below: str) -> Iterator[tuple[str, int]]:
        for each in _files_in(self.path / below):
            yield each.relative_to(self.path).as_posix(), each.stat().st_size

    def open(self, name: str) -> IO[bytes]:
        return (self.path / name).open("rb")

    def writing(self, name: str, size: int = 0) -> AbstractContextManager[IO[bytes]]:
        if size and self.is_on_records_disk() and not disk_space.has_room_for(size):
            raise OSError(errno.ENOSPC, "what is left of its disk is kept for filings and letters")
        return disk.whole_file(self.make_way_for(name))

    def make_way_for(self, name: str) -> Path:
        for folder in reversed(Path(name).parents[:-1]):  # Never the folder itself, whose disk may have been pulled.
            (self.path / folder).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)
        with suppress(OSError):  # Only an empty folder goes.
            for folder in Path(name).parents[:-1]:
                (self.path / folder).rmdir()

    def is_on_records_disk(self) -> bool:
        with suppress(OSError):
            return self.path.stat().st_dev == settings.DATA_DIR.stat().st_dev
        return bool(self.path.parent == settings.DATA_DIR)


def _files_in(folder: Path) -> Iterator[Path]:
    """Each folder is read whole first, so that the caller may delete as it goes."""
    for each in sorted(folder.iterdir()) if folder.is_dir() else ():
        if not each.is_symlink():
            yield from _files_in(each) if each.is_dir() else [each]


@dataclass(frozen=True)
class Bucket(Place):
    chosen: BucketChoice
    kind = "bucket"

    def __str__(self) -> str:
        return self.chosen.address

    def __hash__(self) -> int:
        return hash(str(self))

    @cached_property
    def _store(self) -> "BucketStore":
        from cases.stores.bucket import BucketStore  # boto3 is slow to import, and most offices never need it.

        return BucketStore(
            endpoint_url=self.chosen.endpoint,
            bucket_name=self.chosen.name,
            location=self.chosen.prefix,
            region_name=self.chosen.region or "us-east-1",
            access_key=self.chosen.access_key,
            secret_key=self.chosen.secret_key,
            security_token=None,
            session_profile=None,
        )

    def _locked(self) -> AbstractContextManager[None]:
        return disk.lock(settings.DATA_DIR / "backup-bucket.lock", busy=Busy())

    def address_of(self, name: str) -> str:
        return f"{self}/{name}"

    def names(self) -> list[str]:
        return [name for names in self._store.listdir("") for name in names]

    def sizes(self, below: str) -> Iterator[tuple[str, int]]:
        return self._store.sizes(below)

    def open(self, name: str) -> IO[bytes]:
        return self._store.open(name)

    @contextmanager
    def writing(self, name: str, size: int = 0) -> Iterator[IO[bytes]]:
        with disk.scratch() as file:
            yield file
            self._store.save(name, File(file, name))

    def delete(self, name: str) -> None:
        self._store.delete(name)

    def is_on_records_disk(self) -> bool:
        return False
