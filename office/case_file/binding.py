"""Joins PDFs into one, with bookmarks and one run of page numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import IO

from django.template.loader import render_to_string
from pikepdf import Pdf

from cases.pdf.joining import Joined
from cases.pdf.opening import Unreadable, page_count
from cases.pdf.render import letter_html, render_pdf

_LINES_ABOVE_CONTENTS, _LINES_A_PAGE = 20, 31


@dataclass(frozen=True)
class Part:
    title: str
    pdf: bytes | Callable[[], IO[bytes]]  # One that we made, or what opens an upload.


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def bind(
    front: Callable[[Sequence[tuple[str, int]]], bytes], sections: Sequence[Section], target: IO[bytes], *, footer: str
) -> None:
    """`front` makes the first pages from the table of contents: each entry's title and page."""
    with Joined(footer) as joined:
        body: list[tuple[str, bytes | Pdf]] = []
        marks: list[tuple[str, int, bool]] = []  # A title, its index in the body, and whether it heads a section.
        body_length = 0
        for section in sections:
            marks.append((section.title, body_length, True))
            for part in section.parts:
                if part.title != section.title:
                    marks.append((part.title, body_length, False))
                body.append((part.title, pdf := _bindable(joined, part)))
                body_length += page_count(pdf) if isinstance(pdf, bytes) else len(pdf.pages)

        # The contents give page numbers that depend on their own length. A good guess saves laying them out twice.
        length, found = 0, ceil((len(marks) + _LINES_ABOVE_CONTENTS) / _LINES_A_PAGE)
        while found != length:
            length = found
            opening = front([(title if heads else f"· {title}", length + index + 1) for title, index, heads in marks])
            found = page_count(opening)

        joined.add(opening)
        for title, pdf in body:
            if isinstance(pdf, bytes):
                joined.add(pdf)
            else:
                joined.add_foreign(pdf, title)
        html = render_to_string("letters/page_numbers.html", {"footer": footer, "pages": range(len(joined))})
        joined.footers(render_pdf(html, tagged=False))
        joined.bookmark("Contents", 0)
        for title, index, heads in marks:
            joined.bookmark(title, length + index, under=not heads)
        joined.save(target)


def _bindable(joined: Joined, part: Part) -> bytes | Pdf:
    """One damaged exhibit must not cost the office its file."""
    if isinstance(part.pdf, bytes):
        return part.pdf
    try:
        with part.pdf() as file:
            return joined.take_in(file)
    except Unreadable as reason:
        notice = f"{part.title} could not be bound in, because it {reason}. The original is on the case."
    blocks = [{"type": "text", "text": notice}]
    return render_pdf(letter_html({"title": "Exhibit left out", "blocks": blocks, "bound": True}))
