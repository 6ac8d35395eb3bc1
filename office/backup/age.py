"""Encryption in the age format, as a stream. A key is the text that starts with AGE-SECRET-KEY-1."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

import pyrage
from pyrage.x25519 import Identity

from office.backup import disk

MAGIC = b"age-encryption.org/v1\n"
KEY_START = "AGE-SECRET-KEY-1"
LABEL = "[0-9A-Z]{6}"
_KEY = re.compile(r"AGE-?SECRET-?KEY-?[1IL]((?:-?[0-9A-Z]){58})")
_LEAST_HEADER, _BLOCK, _TAG = 184, 64 * 1024, 16


class Unreadable(Exception):
    """The file is damaged or cut short."""


class OtherKey(Unreadable):
    """It was encrypted with another key."""


def new_key() -> str:
    return str(Identity.generate())


def label(key: str) -> str:
    """Names a key on its sheet and in file names. It is the start of the public half, and no secret."""
    return str(Identity.from_str(key).to_public()).removeprefix("age1")[:6].upper()


def as_printed(typed: str) -> str:
    """A key has no letter O, I or B, so each can only be the character that it looks like."""
    return "".join(typed.split()).replace("-", "").upper().translate(str.maketrans("OIB", "0L8"))


def keys_in(text: str) -> list[str]:
    """However they were spaced or broken into lines. A key checks itself, so a mistyped one raises ValueError."""
    typed = "".join(re.sub(r"#.*", "", text).split()).upper()
    keys = [KEY_START + as_printed(rest) for rest in _KEY.findall(typed)]
    try:
        return [str(Identity.from_str(key)) for key in keys]
    except pyrage.IdentityError as error:
        raise ValueError(error) from error


def least_size(size: int) -> int:
    """Of an encrypted file. Its header is padded by a random amount."""
    return _LEAST_HEADER + size + _TAG * max(1, -(-size // _BLOCK))


def encrypt(chunks: Iterable[bytes], into: IO[bytes], key: str) -> None:
    _pump(pyrage.encrypt_io, _reader(chunks), into.write, [Identity.from_str(key).to_public()])


def decrypt(source: IO[bytes], write: Callable[[bytes], object], key: str) -> None:
    try:
        _pump(pyrage.decrypt_io, source.read, write, [Identity.from_str(key)])
    except _AgeFailed as error:
        raise (OtherKey if "No matching keys" in str(error) else Unreadable)(error) from error


def encrypted(chunks: Iterable[bytes], key: str) -> Iterator[bytes]:
    """For a download. pyrage only writes to a file, so another thread has it write to a pipe."""
    reading, writing = os.pipe()

    def fill() -> None:
        with open(writing, "wb") as pipe:
            encrypt(chunks, pipe, key)

    with ThreadPoolExecutor(1) as other, open(reading, "rb") as pipe:
        filled = other.submit(fill)
        yield from iter(partial(pipe.read, disk.CHUNK), b"")
        filled.result()


class _AgeFailed(Exception):
    pass


class _Ends:
    """pyrage turns a file's errors into text, and drops one in its last write. This keeps the first, whole."""

    def __init__(self, read: Callable[[int], bytes], write: Callable[[bytes], object]) -> None:
        self._read, self._write = read, write
        self.errors: list[BaseException] = []

    def read(self, size: int) -> bytes:
        try:
            return self._read(size)
        except BaseException as error:
            self.errors.append(error)
            raise

    def write(self, chunk: bytes) -> int:
        try:
            self._write(chunk)
        except BaseException as error:
            self.errors.append(error)
            raise
        return len(chunk)

    def flush(self) -> None:
        """The file's owner does that."""


def _pump(
    work: Callable[..., None], read: Callable[[int], bytes], write: Callable[[bytes], object], keys: list[Any]
) -> None:
    ends = _Ends(read, write)
    try:
        work(ends, ends, keys)
    except Exception as error:
        if not ends.errors:
            raise _AgeFailed(error) from error
    if ends.errors:
        raise ends.errors[0]


def _reader(chunks: Iterable[bytes]) -> Callable[[int], bytes]:
    left, rest = filter(None, chunks), memoryview(b"")

    def read(size: int) -> bytes:
        nonlocal rest
        rest = rest or memoryview(next(left, b""))
        piece, rest = rest[:size], rest[size:]
        return bytes(piece)

    return read
