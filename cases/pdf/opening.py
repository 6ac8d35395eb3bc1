"""Opens someone else's PDF, which may be damaged, locked or built to exhaust memory."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO, BinaryIO, cast

from pikepdf import PasswordError, Pdf, settings

Source = bytes | IO[bytes]

LARGEST_DRAWING = 200_000_000  # One stream of a page's content, unpacked.
_limits_in_use = threading.RLock()  # qpdf has one set of limits for the whole process.


class Unreadable(Exception):
    """The message says why, as in "is damaged"."""


def open_pdf(source: Source) -> Pdf:
    """A file is read piece by piece as it is needed, so it must stay open."""
    file = BytesIO(source) if isinstance(source, bytes) else source
    file.seek(0)
    return Pdf.open(cast(BinaryIO, file))


def page_count(ours: Source) -> int:
    with open_pdf(ours) as pdf:
        return len(pdf.pages)


@contextmanager
def upload(source: Source, *, most_unpacked: int = LARGEST_DRAWING) -> Iterator[Pdf]:
    """A PDF that is locked only against changes, as a sealed plan often is, opens."""
    with _limits_in_use:
        settings.set_qpdf_limits(
            flate_max_memory=most_unpacked, png_max_memory=most_unpacked, run_length_max_memory=most_unpacked
        )
        with expecting_damage(), open_pdf(source) as pdf:
            if not len(pdf.pages):
                raise Unreadable("has no pages")
            yield pdf


@contextmanager
def expecting_damage() -> Iterator[None]:
    """Damage shows late and as almost any error, so all become `Unreadable`, unless the fault is this computer's."""
    try:
        yield
    except (Unreadable, MemoryError):
        raise
    except PasswordError as error:
        raise Unreadable("needs a password") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # That one is a seek to a damaged offset.
            raise
        raise Unreadable("is damaged") from error
