"""Count an uploaded PDF's pages, and decide whether a browser may open it."""

import os
import time
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from pypdf import PdfReader, apply_configuration
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject

SECONDS_ALLOWED = 5.0
BYTES_ALLOWED = 48_000_000
# Objects packed into one compressed stream are parsed without a read in between, so its size is what bounds that time.
UNPACKED_BYTES_ALLOWED = 8_000_000

ACTIVE_ACTIONS = ("/JavaScript", "/Launch")
ACTIVE_KEYS = ("/JS", "/XFA", "/RichMediaContent", "/OnInstantiate")  # Each holds a script, or can.
# What is drawn or described, which is nearly all of a plan set and is nowhere a viewer looks for actions.
PASSIVE_KEYS = {"/Contents", "/Resources", "/AP", "/DR", "/Thumb", "/Metadata", "/PieceInfo", "/StructTreeRoot", "/EF"}


@dataclass(frozen=True)
class Examination:
    pages: int | None  # None when the file is damaged, needs a password or is not a PDF.
    safe_to_show: bool


def examine(file: BinaryIO) -> Examination:
    """Never raises: a file that cannot be checked to the end is not safe to show. Leaves the file rewound."""
    pages = None
    rationed = _RationedFile(file)
    try:
        file.seek(0)
        # A browser might take a file with anything else in front for another type.
        if file.read(5) != b"%PDF-":
            return Examination(pages=None, safe_to_show=False)
        with apply_configuration(
            zlib_maximum_output_length=UNPACKED_BYTES_ALLOWED,
            lzw_maximum_output_length=UNPACKED_BYTES_ALLOWED,
            run_length_maximum_output_length=UNPACKED_BYTES_ALLOWED,
        ):
            reader = PdfReader(cast(BinaryIO, rationed))  # Tries the empty password, which opens a sealed plan.
            count = len(reader.pages) if not reader.is_encrypted or reader.decrypt("") else 0
            rationed.check()
            pages = count or None
            safe = pages is not None and not _has_active_content(reader, rationed)
        rationed.check()  # pypdf swallows some errors and carries on without the object.
        return Examination(pages=pages, safe_to_show=safe)
    except Exception:  # Damage surfaces from pypdf as almost any kind of error.
        return Examination(pages=pages, safe_to_show=False)
    finally:
        file.seek(0)


class _RationedFile:
    """Stops pypdf when it has read too much or for too long. To repair a file, it would read all of it at once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._deadline = time.monotonic() + SECONDS_ALLOWED
        self._bytes_left = BYTES_ALLOWED
        self.seek = file.seek
        self.tell = file.tell

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            position = self.tell()
            self.seek(0, os.SEEK_END)
            size = max(self.tell() - position, 0)
            self.seek(position)
        # pypdf peeks ahead at every token. Small reads cost time, not memory.
        if size > 1024:
            self._bytes_left -= size
        self.check()
        return self._file.read(size)

    def check(self) -> None:
        if self._bytes_left < 0 or time.monotonic() > self._deadline:
            raise TimeoutError("The PDF takes too much to examine.")


def _has_active_content(reader: PdfReader, rationed: _RationedFile) -> bool:
    """Walk all that the catalog leads to: names, outlines, pages, annotations, form fields and chained actions."""
    waiting: list[Any] = [reader.root_object]
    seen = set()
    while waiting:
        rationed.check()
        item = waiting.pop()
        if isinstance(item, IndirectObject):
            if (item.idnum, item.generation) not in seen:
                seen.add((item.idnum, item.generation))
                waiting.append(item.get_object())
        elif isinstance(item, ArrayObject):
            waiting.extend(item)
        elif isinstance(item, DictionaryObject):
            if _is_active(item):
                return True
            waiting.extend(value for key, value in item.items() if key not in PASSIVE_KEYS)
    return False


def _is_active(entry: DictionaryObject) -> bool:
    if any(key in entry for key in ACTIVE_KEYS):
        return True
    if "/URI" in entry and str(entry["/URI"]).strip().lower().startswith("javascript:"):
        return True
    return "/S" in entry and entry["/S"] in ACTIVE_ACTIONS
