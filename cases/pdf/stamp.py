"""Put the office's stamp on every sheet of a plan."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import IO, BinaryIO, cast

from django.template.loader import render_to_string
from pikepdf import Dictionary, Matrix, Name, Object, Pdf

from cases.pdf import helvetica
from cases.pdf.address import ems_of
from cases.pdf.opening import open_pdf, upload
from cases.pdf.render import render_pdf
from cases.pdf.sheets import Frame, as_form, draw
from cases.pdf.signatures import unsign

# In points on a letter-size sheet.
WIDTH = 180
PADDING = 9
INSET = 24
INK = "0.65 0.08 0.08"
LARGE, SMALL = 22.0, 9.5
NOT_SIGNED = "Copy without its digital signature"


def stamp(source: IO[bytes], target: IO[bytes], lines: Sequence[str]) -> bool:
    """Write a copy with the stamp at the top right, away from the title block. The first line is the large one.

    Returns whether the original is digitally signed, which the copy is not. If `Unreadable`, discard the target.
    """
    lines = [line for line in lines if line.strip()]
    with ExitStack() as stack:
        # First, so that a fault in typesetting is not taken for damage to the plan.
        typeset = {
            line: stack.enter_context(_typeset(line, SMALL if index else LARGE))
            for index, line in enumerate(lines)
            if not helvetica.can_set(line)
        }
        with upload(source) as pdf:
            signed = unsign(pdf)
            form, height = _design(pdf, [*lines, NOT_SIGNED] if signed else lines, typeset)
            for page in pdf.pages:
                draw(pdf, page, form, _placement(Frame.of(page), height))
            pdf.save(cast(BinaryIO, target), compress_streams=False, fix_metadata_version=False)
    return signed


def _typeset(line: str, size: float) -> Pdf:
    """A line that Helvetica lacks the letters for, on a page as wide as the stamp and twice as high as the type."""
    fitted = min(size, (WIDTH - 2 * PADDING) / ems_of(line))
    context = {"line": line, "width": WIDTH, "height": f"{size * 2:.2f}", "size": f"{fitted:.2f}"}
    return open_pdf(render_pdf(render_to_string("letters/stamp_line.html", context), tagged=False))


def _design(pdf: Pdf, lines: Sequence[str], typeset: dict[str, Pdf]) -> tuple[Object, float]:
    """The stamp as a form that all pages share, and its height."""
    rows = [(line, SMALL if index else LARGE) for index, line in enumerate(lines)]
    height = sum(size * 1.25 for _, size in rows) + 2 * PADDING - 3
    operators = [
        f"q /Veil gs 1 g 0 0 {WIDTH} {height} re f Q",  # The plan shows faintly through.
        f"{INK} RG {INK} rg 2 w 1 1 {WIDTH - 2} {height - 2} re S 0.5 w 4 4 {WIDTH - 8} {height - 8} re S",
    ]
    top, forms = height - PADDING + 2, Dictionary()
    for index, (line, size) in enumerate(rows):
        if line in typeset:
            forms[f"/Line{index}"] = pdf.copy_foreign(as_form(typeset[line], typeset[line].pages[0]))
            operators.append(f"q 1 0 0 1 0 {top - size * 1.65:.2f} cm /Line{index} Do Q")
        else:
            ems = helvetica.width(line, 1, bold=True)
            fitted = min(size, (WIDTH - 2 * PADDING) / ems)
            operators.append(helvetica.show(line, (WIDTH - ems * fitted) / 2, top - size, fitted, bold=True))
        top -= size * 1.25
    resources = Dictionary(Font=helvetica.fonts(), XObject=forms, ExtGState=Dictionary(Veil=Dictionary(ca=0.88)))
    drawing, box = "\n".join(operators).encode("ascii"), [0, 0, WIDTH, height]
    return pdf.make_stream(drawing, Type=Name.XObject, Subtype=Name.Form, BBox=box, Resources=resources), height


def _placement(frame: Frame, height: float) -> Matrix:
    # It grows with the sheet, so that it can still be read when a 24 by 36 plan is printed on 11 by 17.
    sheets = min(frame.size) / 612
    scale = min(sheets, sheets**0.85)
    corner = Matrix().translated(*frame.size).scaled(scale, scale).translated(-WIDTH - INSET, -height - INSET)
    return corner @ frame.as_shown
