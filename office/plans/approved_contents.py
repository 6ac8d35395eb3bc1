"""What goes into an approved set: a stamped copy of each plan, and the original of any that is digitally signed."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from cases import files
from cases.models import Document
from cases.pdf.opening import Unreadable
from cases.pdf.stamp import stamp

_ORIGINALS = "Signed originals"


def write_zip(plans: Iterable[Document], lines: Sequence[str], target: IO[bytes]) -> None:
    """What cannot be stamped, such as a photo or a PDF that needs a password, goes in as filed, and a list says so."""
    contents = [*lines, ""]
    with zipfile.ZipFile(target, "w") as archive:
        for number, document in enumerate(plans, 1):
            for name, file, how in _entries(document, f"{number} {document.name}", lines):
                file.seek(0)
                with archive.open(name, "w", force_zip64=True) as entry:
                    shutil.copyfileobj(file, entry)
                contents.append(f"{name}: {document.label}, {how}. SHA-256 of the original: {document.sha256}")
        archive.writestr("Contents.txt", "\r\n".join(contents))


def _entries(document: Document, name: str, lines: Sequence[str]) -> Iterator[tuple[str, IO[bytes], str]]:
    with files.open_document(document) as original, tempfile.TemporaryFile() as copy:
        try:
            signed = stamp(original, copy, lines)
        except Unreadable:
            yield name, original, "as filed, because it cannot be stamped"
            return
        yield name, copy, "stamped, and so without its digital signature" if signed else "stamped"
        if signed:
            yield f"{_ORIGINALS}/{name}", original, "as filed, with its digital signature"
