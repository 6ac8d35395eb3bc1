"""Writing a file so that it is whole or absent, and keeping two processes out of each other's way."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from accounts.refusals import Refused
from cases.stores.disk import sync_folder

CHUNK = 1024 * 1024
PARTIAL = ".partial"


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it takes its name only once all of it is on the disk."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:40]}.", suffix=PARTIAL)
    try:
        with open(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
        sync_folder(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def checksum(file: IO[bytes]) -> str:
    found = hashlib.sha256()
    while chunk := file.read(CHUNK):
        found.update(chunk)
    return found.hexdigest()


@contextmanager
def lock(path: Path, *, busy: Refused) -> Iterator[None]:
    """The system lets go of it when the process ends, however that happens."""
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise busy from None
    with held:
        yield


def why(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".")
