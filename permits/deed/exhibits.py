"""Puts uploaded maps and drawings behind an agreement, each reduced to a letter page with clear margins."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from PIL import Image
from pypdf import PdfReader, Transformation

from accounts.refusals import Refused
from cases import files, photos
from cases.models import Document
from cases.pdf.joining import Joined, Sheet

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


def fill_sheets(pdf: bytes, documents: Sequence[Document]) -> bytes:
    """The agreement ends with one labeled, empty page for each sheet of `documents`."""
    if not documents:
        return pdf
    agreement = PdfReader(BytesIO(pdf))
    joined = Joined((agreement.metadata and agreement.metadata.title) or "Agreement")
    joined.add(pdf)
    joined.prefer(PrintScaling="/None")
    joined.conforms = not any(each.pages for each in documents)  # An uploaded PDF may lack its fonts.
    index = len(agreement.pages) - sum(map(sheet_count, documents))
    for document in documents:
        try:
            for number, sheet in enumerate(_sheets(document), 1):
                joined.draw_figure(index, sheet, _fit(sheet), f"{document.name}, sheet {number}")
                index += 1
        except Refused:
            raise
        except Exception as error:  # Damage surfaces from pypdf as almost any kind of error.
            raise Refused(f"{document.name} cannot be printed. Save it as a PDF again and replace it.") from error
    return joined.finish()


def _sheets(document: Document) -> Iterator[Sheet]:
    content = BytesIO(files.read(document) if document.pages else b"")
    if not document.pages:
        Image.open(BytesIO(photos.reduced(document))).save(content, "PDF", quality=90)
    return map(Sheet.of, PdfReader(content).pages)


def _fit(sheet: Sheet) -> Transformation:
    """A wide sheet is turned, with its top to the left."""
    placed, (width, height) = sheet.upright, sheet.size
    if width > height:
        placed, width, height = placed.rotate(90).translate(height, 0), height, width
    room_across, room_down = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN - _LABEL
    scale = min(room_across / width, room_down / height)
    return placed.scale(scale).translate((_WIDTH - width * scale) / 2, _MARGIN + room_down - height * scale)
