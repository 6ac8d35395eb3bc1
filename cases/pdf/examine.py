"""Count an uploaded PDF's pages, and decide whether a browser may open it."""

import io
import re
import time
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, cast

from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream

from cases.child_process import TooMuch, read_apart
from cases.pdf.opening import Unreadable, upload

SECONDS_ALLOWED = 5.0  # Of this thread's own work, so that a busy computer judges a file as an idle one does.
BYTES_ALLOWED = 48_000_000
# Objects packed into one compressed stream are parsed without a read in between, so its size is what bounds that time.
UNPACKED_BYTES_ALLOWED = 8_000_000
# Nearly every file needs far less, and is examined where it arrives. The rest get a process of their own.
_LIGHT_SECONDS, _LIGHT_UNPACKED_BYTES = 0.25, 300_000
# qpdf sets no bound on unpacking LZW. Only a file with a cross-reference stream can have its objects packed so.
_PACKED = re.compile(rb"/(X|#58)(R|#52)(e|#65)(f|#66)")
_UNBOUNDED = [re.compile(rb"/(L|#4[cC])(Z|#5[aA])(W|#57)"), _PACKED]

ACTIVE_ACTIONS = (Name.JavaScript, Name.Launch)
ACTIVE_KEYS = {"/JS", "/XFA", "/RichMediaContent", "/OnInstantiate"}  # Each holds a script, or can.
# What is drawn or described, which is nearly all of a plan set and is nowhere a viewer looks for actions.
PASSIVE_KEYS = {
    "/Contents", "/Resources", "/AP", "/DR", "/Thumb", "/Metadata", "/PieceInfo", "/StructTreeRoot", "/EF",
    "/Rect", "/Border", "/QuadPoints", "/InkList", "/Vertices", "/Subtype", "/Type", "/T", "/NM",
}  # fmt: skip


@dataclass(frozen=True)
class Examination:
    pages: int | None  # None when the file is damaged, needs a password or is not a PDF.
    safe_to_show: bool


def examine(file: BinaryIO) -> Examination:
    """A file that cannot be checked to the end is not safe to show. Leaves the file rewound."""
    rationed = _RationedFile(file, min(_LIGHT_SECONDS, SECONDS_ALLOWED))
    found = _examine(file, rationed, _LIGHT_UNPACKED_BYTES)
    if found.safe_to_show or not rationed.may_need_more():
        return found
    try:
        return read_apart(examine_in_full, file, SECONDS_ALLOWED)
    except TooMuch:
        return found
    finally:
        file.seek(0)


def examine_in_full(file: BinaryIO, seconds: float) -> Examination:
    return _examine(file, _RationedFile(file, seconds), UNPACKED_BYTES_ALLOWED)


def _examine(file: BinaryIO, rationed: "_RationedFile", most_unpacked: int) -> Examination:
    pages = None
    try:
        file.seek(0)
        # A browser might take a file with anything else in front for another type.
        if file.read(5) != b"%PDF-":
            return Examination(pages=None, safe_to_show=False)
        file.seek(0)
        with upload(cast(IO[bytes], io.BufferedReader(rationed, 1024)), most_unpacked=most_unpacked) as pdf:
            rationed.check()
            pages = len(pdf.pages)
            safe = not _has_active_content(pdf, rationed)
            # qpdf carries on without an object that it could not read, or could not unpack.
            rationed.check()
            safe = safe and not any("limit" in warning for warning in pdf.get_warnings())
        return Examination(pages=pages, safe_to_show=safe)
    except (Unreadable, OSError, MemoryError):
        return Examination(pages=pages, safe_to_show=False)
    finally:
        file.seek(0)


class _RationedFile(io.RawIOBase):
    """Ends early for qpdf once it has read too much or for too long, or might unpack without end."""

    def __init__(self, file: BinaryIO, seconds: float) -> None:
        self._file, self._position = file, 0
        self._deadline = time.thread_time() + seconds
        self._bytes_left = BYTES_ALLOWED
        self._last, self._not_seen = b"", _UNBOUNDED

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(offset, whence)
        self._position = self._file.tell()
        return self._position

    def tell(self) -> int:
        return self._position  # qpdf asks at every token, and asking the system is slow.

    def readinto(self, buffer: Any) -> int:
        self._bytes_left -= len(buffer)
        found = b"" if self._is_spent() else self._file.read(len(buffer))
        buffer[: len(found)] = found
        self._position += len(found)
        self._last = self._last[-16:] + found
        self._not_seen = [name for name in self._not_seen if not name.search(self._last)]
        return len(found)

    def check(self) -> None:
        if self._is_spent():
            raise Unreadable("takes too much to examine")

    def may_need_more(self) -> bool:
        """Its time is up, or it has packed objects, which may have been too large to unpack."""
        return time.thread_time() > self._deadline or _PACKED not in self._not_seen

    def _is_spent(self) -> bool:
        return self._bytes_left < 0 or not self._not_seen or time.thread_time() > self._deadline


def _has_active_content(pdf: Pdf, rationed: _RationedFile) -> bool:
    """Walk all that the catalog leads to: names, outlines, pages, annotations, form fields and chained actions."""
    waiting: list[Any] = [pdf.Root]
    seen = set()
    while waiting:
        item = waiting.pop()
        if not isinstance(item, Object):
            continue
        if item.is_indirect:
            if item.objgen in seen:
                continue
            seen.add(item.objgen)
            if len(seen) % 100 == 0:
                rationed.check()
        if isinstance(item, (Dictionary, Stream)):
            keys = item.keys()
            if _is_active(item, keys):
                return True
            waiting.extend(item.get(key) for key in keys - PASSIVE_KEYS)
            if "/Rect" in keys and item.is_indirect:  # qpdf would keep 3 KB for each annotation that it has read.
                for key in keys - {"/Length"}:
                    del item[key]
        elif isinstance(item, Array):
            waiting.extend(item)
    return False


def _is_active(entry: Object, keys: set[str]) -> bool:
    if "/URI" in keys and str(entry.URI).strip().lower().startswith("javascript:"):
        return True
    return bool(keys & ACTIVE_KEYS) or ("/S" in keys and entry.S in ACTIVE_ACTIONS)
