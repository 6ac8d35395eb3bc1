"""Prepare a stack of letters for the printer and the envelopes."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from cases.pdf.render import letter_html, render_pdf


def cover_sheet(*, office: dict[str, Any], recipient: list[str], title: str, case_number: str, demo: bool) -> bytes:
    """One page that shows a copy's recipient in the window, where the letter would show its own addressee."""
    explanation = "The enclosed document is addressed to someone else. This copy is for your records."
    letter = {
        "title": "Copy enclosed",
        "case_number": case_number,
        "office": office,
        "addressee": recipient,
        "regarding": [["Enclosure", title]],
        "blocks": [{"type": "text", "text": explanation}],
        "demo": demo,
    }
    return render_pdf(letter_html(letter))


def merge(envelopes: Sequence[Sequence[bytes]], *, both_sides: bool) -> bytes:
    """Join each envelope's PDFs in order. The result is for printing: it does not keep their tags."""
    writer = PdfWriter()
    for envelope in envelopes:
        for pdf in envelope:
            for page in PdfReader(BytesIO(pdf)).pages:
                writer.add_page(page)
            if both_sides and len(writer.pages) % 2:
                writer.add_blank_page()
    if not writer.pages:
        raise ValueError("There is nothing to print.")

    writer.add_metadata({"/Title": "Letters to print"})
    preferences = writer.create_viewer_preferences()
    preferences[NameObject("/PrintScaling")] = NameObject("/None")
    preferences[NameObject("/Duplex")] = NameObject("/DuplexFlipLongEdge" if both_sides else "/Simplex")
    merged = BytesIO()
    writer.write(merged)
    return merged.getvalue()
