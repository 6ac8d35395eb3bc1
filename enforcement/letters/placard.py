"""The stop-work placard: one page to post at the site, to be read from the road."""

from io import BytesIO
from textwrap import wrap

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from cases.law import law
from cases.models import Office
from cases.pdf import helvetica
from cases.words import long_date
from enforcement.models import Order

WIDTH, HEIGHT, MARGIN = 792, 612, 60  # Letter paper on its side, in points.
RED, BLACK, WHITE = "0.70 0.08 0.08", "0 0 0", "1 1 1"


def placard(order: Order) -> bytes:
    office, case = Office.load(), order.case
    rows = [
        ("All work on this site must stop,", 30, True),
        ("except what is needed to correct the violation.", 22, False),
        ("", 8, False),
        *((line, 20, True) for line in wrap(case.place or case.name, 64, max_lines=2, placeholder="...")),
        (f"Case {case.number}, violation {order.violation.number}", 16, False),
        (f"Ordered {long_date(order.issued_on)} under {law().cite('stop_work')}", 16, False),
        ("", 8, False),
        ("This order lasts until it is lifted in writing. Leave this placard in place.", 16, False),
        (", ".join(filter(None, [office.display_name, office.phone])), 20, True),
        (f"Check whether it still stands: {office.link('/stop-work-orders/')}" if office.public_url else "", 14, False),
        ("Made-up example from a demonstration. Not an official document." if office.is_demo else "", 12, False),
    ]
    drawn = [f"{RED} RG 10 w 30 30 {WIDTH - 60} {HEIGHT - 60} re S {RED} rg 30 392 {WIDTH - 60} 190 re f {WHITE} rg"]
    drawn += [_centered("STOP WORK", 110, 446, bold=True), f"{BLACK} rg"]
    y = 378.0
    for text, size, bold in rows:
        y -= size * 1.45
        if text:
            drawn.append(_centered(text, size, y, bold=bold))

    writer, content, pdf = PdfWriter(), DecodedStreamObject(), BytesIO()
    page = writer.add_blank_page(WIDTH, HEIGHT)
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): helvetica.fonts()})
    content.set_data("\n".join(drawn).encode("ascii"))
    page[NameObject("/Contents")] = writer._add_object(content)  # pypdf has no public way to add an object.
    writer.add_metadata({"/Title": f"Stop-work placard, {case.number}"})
    writer.write(pdf)
    return pdf.getvalue()


def _centered(text: str, size: float, y: float, *, bold: bool) -> str:
    size = min(size, (WIDTH - 2 * MARGIN) / helvetica.width(text, 1, bold=bold))
    return helvetica.show(text, (WIDTH - helvetica.width(text, size, bold=bold)) / 2, y, size, bold=bold)
