"""What photos, logos and other pictures share."""

import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import SEEK_END, BytesIO
from typing import IO

from PIL import Image

from accounts.refusals import TryLater
from cases import picture_decoding
from cases.picture_decoding import Damaged, TooLarge, reaches_scan

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
_END_OF_IMAGE = b"\xff\xd9"
_AT_ONCE = 1024 * 1024
_LIGHT_FILE = 12 * 1024 * 1024
_SECONDS_ALLOWED, _SECONDS_FOR_A_PLACE = 60, 0.5

_unpacking = threading.Lock()
_line = threading.Semaphore(6)  # Of the server's eight threads, so that pages are still served.


def reduced(file: IO[bytes], longest: int, *, megapixels: int) -> Image.Image:
    """One at a time, and a heavy one in a process of its own, so that memory does not grow with the crowd."""
    if not _starts_as_a_picture(file):
        raise Damaged
    with _in_turn():
        if file.seek(0, SEEK_END) <= _LIGHT_FILE:
            with suppress(TooLarge):
                return picture_decoding.reduce(file, longest, megapixels, only_if_light=True)
        return _reduced_apart(file, longest, megapixels)


@contextmanager
def _in_turn() -> Iterator[None]:
    if not _line.acquire(timeout=_SECONDS_FOR_A_PLACE):
        raise TryLater("The portal is busy with other people's photos. Attach yours again in a minute.")
    try:
        with _unpacking:
            yield
    finally:
        _line.release()


def _reduced_apart(file: IO[bytes], longest: int, megapixels: int) -> Image.Image:
    command = [sys.executable, "-P", picture_decoding.__file__, str(longest), str(megapixels)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        file.seek(0)
        shutil.copyfileobj(file, process.stdin, _AT_ONCE)
        try:
            pixels, _ = process.communicate(timeout=_SECONDS_ALLOWED)
        except subprocess.TimeoutExpired:
            process.kill()
            raise TooLarge from None
    if process.returncode:
        raise Damaged if process.returncode == picture_decoding.DAMAGED else TooLarge
    return Image.open(BytesIO(pixels), formats=["PPM"])


def _starts_as_a_picture(file: IO[bytes]) -> bool:
    """So that no process is started for a drawing or a video."""
    import pillow_heif  # Late, to keep start-up quick.

    file.seek(0)
    start = file.read(64)
    return start.startswith((_JPEG, _PNG, b"GIF8")) or start[8:12] == b"WEBP" or pillow_heif.is_supported(start)


def is_cut_off(file: IO[bytes]) -> bool:
    """Whether a JPEG or PNG stops before its end. Pillow cannot say: WeasyPrint sets it to fill in what is missing."""
    try:
        file.seek(0)
        start = file.read(len(_PNG))
        if start.startswith(_JPEG):
            return reaches_scan(file) and not _finds(file, _END_OF_IMAGE)
        return start == _PNG and _finds(file, b"IDAT") and not _finds(file, b"IEND")
    finally:
        file.seek(0)


def _finds(file: IO[bytes], mark: bytes) -> bool:
    """Reads on to just past the mark."""
    tail = b""
    while chunk := file.read(_AT_ONCE):
        if (place := (tail + chunk).find(mark)) >= 0:
            file.seek(file.tell() - len(tail + chunk) + place + len(mark))
            return True
        tail = chunk[1 - len(mark) :]
    return False
