"""Joins PDFs into one, with bookmarks and one run of page numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO

from django.template.loader import render_to_string
from pypdf import PageObject, PdfReader

from cases.pdf.joining import Joined, Sheet
from cases.pdf.render import letter_html, render_pdf


@dataclass(frozen=True)
class Part:
    title: str
    pdf: bytes
    ours: bool = False  # Any other PDF may be damaged or untagged.


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def bind(front: Callable[[Sequence[tuple[str, int]]], bytes], sections: Sequence[Section], *, footer: str) -> bytes:
    """`front` makes the first pages from the table of contents: each entry's title and page."""
    body: list[Part] = []
    marks: list[tuple[str, int, bool]] = []  # A title, its index in the body, and whether it heads a section.
    body_length = 0
    for section in sections:
        marks.append((section.title, body_length, True))
        for part in map(_bindable, section.parts):
            if part.title != section.title:
                marks.append((part.title, body_length, False))
            body.append(part)
            body_length += len(_pages(part.pdf))

    # The contents give page numbers that depend on their own length.
    length, found = 0, 1
    while found != length:
        length = found
        opening = front([(title if heads else f"· {title}", length + index + 1) for title, index, heads in marks])
        found = len(_pages(opening))

    joined = Joined(footer)
    for part in (Part("Contents", opening, ours=True), *body):
        _add(joined, part)
    _number(joined, footer)
    heading = joined.writer.add_outline_item(title="Contents", page_number=0)
    for title, index, heads in marks:
        mark = joined.writer.add_outline_item(
            title=title, page_number=length + index, parent=None if heads else heading
        )
        heading = mark if heads else heading
    joined.writer.page_mode = "/UseOutlines"
    return joined.finish()


def _pages(pdf: bytes) -> Sequence[PageObject]:
    return PdfReader(BytesIO(pdf)).pages


def _add(joined: Joined, part: Part) -> None:
    if part.ours:
        joined.add(part.pdf)
        return
    for number, page in enumerate(_pages(part.pdf), 1):
        joined.add_foreign(page, Sheet.of(page), f"{part.title}, page {number}")


def _bindable(part: Part) -> Part:
    """One damaged exhibit must not cost the office its file."""
    if part.ours:
        return part
    try:
        _add(trial := Joined(part.title), part)
        if _pages(trial.finish()):
            return part
    except Exception:  # Damage surfaces from pypdf as almost any kind of error.
        pass
    notice = {"type": "text", "text": f"{part.title} could not be bound in. The original is on the case."}
    html = letter_html({"title": "Exhibit left out", "blocks": [notice], "bound": True})
    return Part(part.title, render_pdf(html), ours=True)


def _number(joined: Joined, footer: str) -> None:
    pages = joined.writer.pages
    html = render_to_string("letters/page_numbers.html", {"footer": footer, "pages": range(len(pages))})
    for index, strip in enumerate(map(Sheet.of, _pages(render_pdf(html, tagged=False)))):
        page = Sheet.of(pages[index])
        centered = strip.upright.translate((page.size[0] - strip.size[0]) / 2, 0)
        joined.draw_unread(index, strip, centered.transform(page.as_shown))
