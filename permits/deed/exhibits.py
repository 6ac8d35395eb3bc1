"""Puts uploaded maps and drawings behind an agreement, each reduced to a letter page with clear margins."""

from collections.abc import Sequence
from io import BytesIO
from typing import IO

from pikepdf import Matrix
from PIL import Image

from accounts.refusals import Refused
from cases import files, photos
from cases.models import Document
from cases.pdf.joining import Joined
from cases.pdf.opening import Unreadable, open_pdf
from cases.pdf.sheets import Frame

MOST_PAGES = 30  # In one file. A whole plan set is not an exhibit.
_WIDTH, _HEIGHT, _MARGIN = 612, 792, 72  # Points.
_LABEL = 30  # Kept clear under the top margin, for the exhibit's name.


def require_printable(documents: Sequence[Document], *, field: str) -> None:
    for each in documents:
        if each.pages and each.pages > MOST_PAGES:
            message = f"{each.name} has {each.pages} pages. Attach only the sheets needed, up to {MOST_PAGES}."
            raise Refused(message, field=field)
        if not (each.pages or photos.is_photo(each)):
            raise Refused(f"{each.name} cannot be printed. Use a picture, or a PDF with no password.", field=field)


def sheet_count(document: Document) -> int:
    return document.pages or 1


def fill_sheets(pdf: bytes, documents: Sequence[Document], target: IO[bytes]) -> None:
    """The agreement ends with one labeled, empty page for each sheet of `documents`."""
    if not documents:
        target.write(pdf)
        return
    with open_pdf(pdf) as agreement:
        title = str(agreement.docinfo.get("/Title", "Agreement"))
    with Joined(title) as joined:
        joined.add(pdf)
        joined.prefer(PrintScaling="/None")
        joined.conforms = not any(each.pages for each in documents)  # An uploaded PDF may lack its fonts.
        index = len(joined) - sum(map(sheet_count, documents))
        for document in documents:
            try:
                with _as_pdf(document) as file:
                    joined.draw_foreign(file, document.name, first=index, count=sheet_count(document), fit=_fit)
            except Unreadable as error:
                raise Refused(f"{document.name} cannot be printed. Save it as a PDF again and replace it.") from error
            index += sheet_count(document)
        joined.save(target)


def _as_pdf(document: Document) -> IO[bytes]:
    if document.pages:
        return files.open_document(document)
    Image.open(BytesIO(photos.reduced(document))).save(content := BytesIO(), "PDF", quality=90)
    return content


def _fit(frame: Frame) -> Matrix:
    """A wide sheet is turned, with its top to the left."""
    placed, (width, height) = frame.as_shown.inverse(), frame.size
    if width > height:
        placed, width, height = placed @ Matrix().translated(height, 0).rotated(90), height, width
    room_across, room_down = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN - _LABEL
    scale = min(room_across / width, room_down / height)
    corner = (_WIDTH - width * scale) / 2, _MARGIN + room_down - height * scale
    return placed @ Matrix().translated(*corner).scaled(scale, scale)
