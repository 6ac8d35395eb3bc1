"""Prepare a stack of letters for the printer and the envelopes."""

from collections.abc import Sequence
from typing import Any

from cases.pdf.joining import Joined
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
    """Join each envelope's PDFs in order."""
    with Joined("Letters to print") as joined:
        for envelope in envelopes:
            for pdf in envelope:
                joined.add(pdf)
                if both_sides and len(joined) % 2:
                    joined.add_blank()
        if not len(joined):
            raise ValueError("There is nothing to print.")
        joined.prefer(PrintScaling="/None", Duplex="/DuplexFlipLongEdge" if both_sides else "/Simplex")
        return joined.finish()
