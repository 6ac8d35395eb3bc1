"""Writing a file so that it is whole or absent, and keeping two processes out of each other's way."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from django.conf import settings
from filelock import FileLock, Timeout

from accounts.refusals import Refused
from cases.stores.disk import sync_folder

CHUNK = 1024 * 1024
PARTIAL = ".partial"
_FULL = [number for number, name in errno.errorcode.items() if name in ("ENOSPC", "EDQUOT")]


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


def scratch() -> IO[bytes]:
    """A file with no name. It is never on the backups' disk, where what was deleted could be dug up again."""
    return tempfile.TemporaryFile(dir=settings.DATA_DIR)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := file.read(CHUNK):
        yield chunk


def checksum(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()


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
    if error.errno in _FULL and error.strerror == os.strerror(error.errno):
        return "the disk is full"
    return (error.strerror or str(error)).rstrip(".")
