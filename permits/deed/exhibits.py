"""Puts uploaded maps and drawings behind an agreement, each reduced to a letter page with clear margins."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from PIL import Image
from pypdf import PageObject, PdfReader, PdfWriter, Transformation

from accounts.refusals import Refused
from cases import files, photos
from cases.models import Document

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
    writer = PdfWriter(clone_from=BytesIO(pdf))
    waiting = iter(writer.pages[-sum(map(sheet_count, documents)) :])
    for document in documents:
        try:
            for sheet in _sheets(document):
                page = next(waiting)
                page.merge_transformed_page(sheet, _fit(sheet))
                page.compress_content_streams()
        except Refused:
            raise
        except Exception as error:  # Damage surfaces from pypdf as almost any kind of error.
            raise Refused(f"{document.name} cannot be printed. Save it as a PDF again and replace it.") from error
    whole = BytesIO()
    writer.write(whole)
    return whole.getvalue()


def _sheets(document: Document) -> Iterator[PageObject]:
    content = BytesIO(files.read(document) if document.pages else b"")
    if not document.pages:
        Image.open(BytesIO(photos.reduced(document))).save(content, "PDF", quality=90)
    for sheet in PdfWriter(clone_from=PdfReader(content)).pages:
        sheet.pop("/Annots", None)  # Links and scripts have no place on paper.
        if sheet.rotation:
            sheet.transfer_rotation_to_content()
        yield sheet


def _fit(sheet: PageObject) -> Transformation:
    """A wide sheet is turned, with its top to the left."""
    box = sheet.cropbox
    width, height = float(box.width), float(box.height)
    placed = Transformation().translate(-float(box.left), -float(box.bottom))
    if width > height:
        placed, width, height = placed.rotate(90).translate(height, 0), height, width
    room_across, room_down = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN - _LABEL
    scale = min(room_across / width, room_down / height)
    return placed.scale(scale).translate((_WIDTH - width * scale) / 2, _MARGIN + room_down - height * scale)
