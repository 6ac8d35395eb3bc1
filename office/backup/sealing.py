"""Putting a file in a place and getting it back, encrypted unless the key is empty."""

import errno
import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO

from office.backup import age, disk
from office.backup.places import Place


def write(chunks: Iterable[bytes], into: IO[bytes], key: str) -> None:
    if key:
        age.encrypt(chunks, into, key)
    else:
        into.writelines(chunks)


def put_and_check(place: Place, name: str, chunks: Iterable[bytes], key: str) -> None:
    """Nothing older is removed on the strength of a file that has not been opened again."""
    written = hashlib.sha256()

    def counted() -> Iterator[bytes]:
        for chunk in chunks:
            written.update(chunk)
            yield chunk

    with place.writing(name) as file:
        write(counted(), file, key)
    if get(place, name, key) != written.hexdigest():
        with suppress(OSError):
            place.delete(name)
        raise OSError(errno.EIO, f"{name} did not read back as it was written")


def get(place: Place, name: str, key: str, into: IO[bytes] | None = None) -> str | None:
    """Returns the checksum of the content, or None if it is not there or does not decrypt. `into` is left rewound."""
    found = hashlib.sha256()

    def take(chunk: bytes) -> None:
        found.update(chunk)
        if into:
            into.write(chunk)

    if into:
        into.seek(0)
        into.truncate()
    try:
        with place.open(name) as file:
            _read(file, take, key)
    except (FileNotFoundError, age.Unreadable):
        return None
    finally:
        if into:
            into.seek(0)
    return found.hexdigest()


def _read(file: IO[bytes], take: Callable[[bytes], None], key: str) -> None:
    if key:
        age.decrypt(file, take, key)
    else:
        for chunk in disk.chunks_of(file):
            take(chunk)
