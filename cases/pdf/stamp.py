"""Put the office's stamp on every sheet of a plan."""

import errno
import os
from collections.abc import Sequence
from typing import BinaryIO, cast

from pypdf import PageObject, PdfReader, PdfWriter, Transformation, apply_configuration
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    RectangleObject,
)

from cases.pdf import helvetica

# In points on a letter-size sheet.
WIDTH = 180
PADDING = 9
INSET = 24
INK = "0.65 0.08 0.08"
# Some plotters leave graphics states open. Saving several gets back to a clean one all the same.
SAVED_STATES = 4


class CannotStamp(Exception):
    """The PDF is damaged or needs a password."""


def stamp(source: BinaryIO, target: BinaryIO, lines: Sequence[str]) -> None:
    """Write a copy with the stamp at the top right, away from the title block. The first line is the large one.

    The copy keeps neither an owner password nor a valid digital signature, so keep the original too.
    """
    try:
        source.seek(0, os.SEEK_END)
        size = source.tell()
        source.seek(0)
        reader = PdfReader(source)
        if reader.is_encrypted and not reader.decrypt(""):
            raise CannotStamp("This PDF needs a password, so it cannot be stamped. Ask for a copy without one.")
        # One scanned sheet can be larger than pypdf allows a stream to be.
        with apply_configuration(maximum_declared_stream_length=size):
            writer = PdfWriter(clone_from=reader)
        if not writer.pages:
            raise CannotStamp("This PDF has no pages to stamp. Ask for a new copy.")
        form, height = _design(lines)
        reference = writer._add_object(form)  # pypdf has no public way to add an object.
        for page in writer.pages:
            _apply(writer, page, reference, height)
        writer.write(target)
    except (CannotStamp, MemoryError):
        raise
    except Exception as error:  # Damage surfaces from pypdf as almost any kind of error.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # That one is a seek to a damaged offset.
            raise
        raise CannotStamp("This PDF could not be read, so it cannot be stamped. Ask for a new copy.") from error


def _design(lines: Sequence[str]) -> tuple[DecodedStreamObject, float]:
    """The stamp as a form that all pages share, and its height."""
    rows = [(line, 9.5 if index else 22.0) for index, line in enumerate(lines) if line.strip()]
    height = sum(size * 1.25 for _, size in rows) + 2 * PADDING - 3
    operators = [
        f"q /Veil gs 1 g 0 0 {WIDTH} {height} re f Q",  # The plan shows faintly through.
        f"{INK} RG {INK} rg 2 w 1 1 {WIDTH - 2} {height - 2} re S 0.5 w 4 4 {WIDTH - 8} {height - 8} re S",
    ]
    top = height - PADDING + 2
    for line, size in rows:
        ems = helvetica.width(line, 1, bold=True)
        fitted = min(size, (WIDTH - 2 * PADDING) / ems)
        operators.append(helvetica.show(line, (WIDTH - ems * fitted) / 2, top - size, fitted, bold=True))
        top -= size * 1.25

    veil = DictionaryObject({NameObject("/Veil"): DictionaryObject({NameObject("/ca"): FloatObject(0.88)})})
    form = _stream("\n".join(operators))
    form[NameObject("/Type")] = NameObject("/XObject")
    form[NameObject("/Subtype")] = NameObject("/Form")
    form[NameObject("/BBox")] = RectangleObject((0, 0, WIDTH, height))
    form[NameObject("/Resources")] = DictionaryObject(
        {NameObject("/Font"): helvetica.fonts(), NameObject("/ExtGState"): veil}
    )
    return form, height


def _apply(writer: PdfWriter, page: PageObject, form: IndirectObject, height: float) -> None:
    """Add streams before and after the page's own. Parsing those, as merge_page does, takes minutes on a large plan."""
    forms = _child(_child(page, "/Resources"), "/XObject")
    name = f"/Stamp{form.idnum}"
    while forms.get(name, form) != form:
        name += "x"
    forms[NameObject(name)] = form

    contents = page.get("/Contents")
    resolved = None if contents is None else contents.get_object()
    if isinstance(resolved, ArrayObject):
        own = list(resolved)
    else:
        own = [contents] if isinstance(resolved, DictionaryObject) else []
    matrix = " ".join(f"{number:.4f}" for number in _placement(page, height).ctm)
    before = writer._add_object(_stream("q\n" * SAVED_STATES))
    after = writer._add_object(_stream("\nQ" * SAVED_STATES + f"\nq {matrix} cm {name} Do Q\n"))
    page[NameObject("/Contents")] = ArrayObject([before, *own, after])


def _placement(page: PageObject, height: float) -> Transformation:
    """Move the stamp to the corner that a viewer shows at the top right, and turn it against the page's rotation."""
    left, bottom, right, top = _visible_box(page)
    rotation = page.rotation // 90 * 90 % 360
    corner = {0: (right, top), 90: (left, top), 180: (left, bottom), 270: (right, bottom)}[rotation]
    # It grows with the sheet, so that it can still be read when a 24 by 36 plan is printed on 11 by 17.
    sheets = min(right - left, top - bottom) / 612
    scale = min(sheets, sheets**0.85)
    return Transformation().translate(-WIDTH - INSET, -height - INSET).scale(scale).rotate(rotation).translate(*corner)


def _visible_box(page: PageObject) -> tuple[float, float, float, float]:
    # A box may name its corners in either order, and the crop box may overhang the sheet.
    boxes = (page.mediabox, page.cropbox)
    left, right = max(min(b.left, b.right) for b in boxes), min(max(b.left, b.right) for b in boxes)
    bottom, top = max(min(b.bottom, b.top) for b in boxes), min(max(b.bottom, b.top) for b in boxes)
    return left, bottom, right, top


def _child(parent: DictionaryObject, key: str) -> DictionaryObject:
    if key not in parent or not isinstance(parent[key], DictionaryObject):
        parent[NameObject(key)] = DictionaryObject()
    return cast(DictionaryObject, parent[key])


def _stream(operators: str) -> DecodedStreamObject:
    stream = DecodedStreamObject()
    stream.set_data(operators.encode("ascii"))
    return stream
