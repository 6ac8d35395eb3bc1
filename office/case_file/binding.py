"""Joins PDFs into one, with bookmarks and one run of page numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from cases.pdf import helvetica

_SIZE, _FROM_EDGE = 8, 20  # In points. Below the footer that a letter has of its own.


@dataclass(frozen=True)
class Part:
    title: str
    pdf: bytes


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def bind(front: Callable[[Sequence[tuple[str, int]]], bytes], sections: Sequence[Section], *, footer: str) -> bytes:
    """`front` makes the first pages from the table of contents: each entry's title and page."""
    body: list[PageObject] = []
    marks: list[tuple[str, int, bool]] = []  # A title, its index in the body, and whether it heads a section.
    for section in sections:
        marks.append((section.title, len(body), True))
        for part in section.parts:
            if part.title != section.title:
                marks.append((part.title, len(body), False))
            body += _pages(part)

    # The contents give page numbers that depend on their own length.
    opening: list[PageObject] = []
    length = 1
    while len(opening) != length:
        length = len(opening) or length
        contents = [(title if heads else f"· {title}", length + index + 1) for title, index, heads in marks]
        opening = list(PdfReader(BytesIO(front(contents))).pages)

    writer, total = PdfWriter(), length + len(body)
    for number, page in enumerate([*opening, *body], 1):
        _number(writer.add_page(page), f"{footer}: page {number} of {total}")
    heading = writer.add_outline_item(title="Contents", page_number=0)
    for title, index, heads in marks:
        mark = writer.add_outline_item(title=title, page_number=length + index, parent=None if heads else heading)
        heading = mark if heads else heading
    writer.add_metadata({"/Title": footer})
    writer.page_mode = "/UseOutlines"
    bound = BytesIO()
    writer.write(bound)
    return bound.getvalue()


def _pages(part: Part) -> list[PageObject]:
    """One damaged exhibit must not cost the office its file."""
    try:
        trial = PdfWriter()
        for page in PdfReader(BytesIO(part.pdf)).pages:
            added = trial.add_page(page, excluded_keys=["/AA"])
            if added.rotation:
                added.transfer_rotation_to_content()
            added.get_contents()
        if trial.pages:
            return list(trial.pages)
    except Exception:  # Damage surfaces from pypdf as almost any kind of error.
        pass
    return [_page_with(612, 792, f"{part.title} could not be bound in. The original is on the case.", 72, 700, 11)]


def _number(page: PageObject, text: str) -> None:
    box = page.cropbox
    x = (box.left + box.right - helvetica.width(text, _SIZE)) / 2
    page.merge_page(_page_with(box.right, box.top, text, x, box.bottom + _FROM_EDGE, _SIZE))
    page.compress_content_streams()


def _page_with(width: float, height: float, text: str, x: float, y: float, size: float) -> PageObject:
    page, content = PageObject.create_blank_page(width=width, height=height), DecodedStreamObject()
    content.set_data(f"0 g {helvetica.show(text, x, y, size)}".encode("ascii"))
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): helvetica.fonts()})
    page[NameObject("/Contents")] = content
    return page
