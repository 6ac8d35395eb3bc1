"""A page to draw on, in points from its bottom left corner."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple

from pikepdf import Dictionary, Pdf

from cases.pdf import helvetica

Point = tuple[float, float]

BLACK = "0.1 0.1 0.1"
GRAY = "0.45 0.45 0.45"
PALE = "0.9 0.9 0.9"
WHITE = "1 1 1"
RED = "0.72 0.12 0.1"
BLUE = "0.1 0.3 0.62"
WATER = "0.8 0.89 0.97"
GREEN = "0.2 0.48 0.24"
BROWN = "0.62 0.48 0.34"


class Pen(NamedTuple):
    color: str = BLACK
    width: float = 0.6
    dashes: str = ""


THIN = Pen()


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.operators = ["1 j"]

    def line(self, points: Sequence[Point], pen: Pen = THIN) -> None:
        self._path(points, pen, "S")

    def shape(self, points: Sequence[Point], pen: Pen = THIN, fill: str = "") -> None:
        self._path(points, pen, "b" if fill else "s", fill)

    def box(self, x: float, y: float, width: float, height: float, pen: Pen = THIN, fill: str = "") -> None:
        self.shape([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], pen, fill)

    def circle(self, x: float, y: float, radius: float, pen: Pen = THIN, fill: str = "") -> None:
        self.shape(blob(x, y, radius, radius, steps=12 + int(radius)), pen, fill)

    def arrow(self, tail: Point, head: Point, pen: Pen = THIN, size: float = 7) -> None:
        angle = math.atan2(tail[1] - head[1], tail[0] - head[0])
        barbs = [(head[0] + size * math.cos(angle + a), head[1] + size * math.sin(angle + a)) for a in (-0.35, 0.35)]
        self.line([tail, head], pen)
        self.shape([head, *barbs], pen, pen.color)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 8,
        *,
        bold: bool = False,
        color: str = BLACK,
        anchor: float = 0,
        room: float = math.inf,
    ) -> None:
        """`anchor` is 0 for flush left, 0.5 for centered and 1 for flush right. Text shrinks to fit its `room`."""
        ems = helvetica.width(text, 1, bold=bold) or 1
        size = min(size, room / ems)
        self.operators.append(f"{color} rg {helvetica.show(text, x - ems * size * anchor, y, size, bold=bold)}")

    def paragraph(self, x: float, y: float, text: str, room: float, size: float = 8, *, color: str = BLACK) -> float:
        """Wrap text downward from `y`, and return the baseline of the next free line."""
        lines: list[list[str]] = [[]]
        used = 0.0
        for word in text.split():
            width = helvetica.width(word, size)
            if used and used + width > room:
                lines.append([])
                used = 0
            lines[-1].append(word)
            used += width + 0.278 * size
        for words in lines:
            self.text(x, y, " ".join(words), size, color=color, room=room)
            y -= size * 1.4
        return y

    def table(self, x: float, y: float, widths: Sequence[float], rows: Sequence[Sequence[str]], size: float) -> float:
        """The first row is the heading, and all columns but the first are flush right. Returns the bottom edge."""
        height = size * 2
        for number, row in enumerate(rows):
            y -= height
            left = x
            for column, (width, cell) in enumerate(zip(widths, row, strict=True)):
                self.box(left, y, width, height, Pen(GRAY, 0.4), WHITE if number else PALE)
                edge = left + width - 5 if column else left + 5
                self.text(edge, y + size * 0.65, cell, size, bold=not number, anchor=min(column, 1), room=width - 10)
                left += width
        return y

    @contextmanager
    def turned(self, x: float, y: float, degrees: float) -> Iterator[None]:
        """Draw with the origin at (x, y), turned counterclockwise."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self.operators.append(f"q {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x:.1f} {y:.1f} cm")
        yield
        self.operators.append("Q")

    def _path(self, points: Sequence[Point], pen: Pen, paint: str, fill: str = "") -> None:
        first, *rest = (f"{x:.1f} {y:.1f}" for x, y in points)
        style = f"{pen.color} RG {fill or pen.color} rg {pen.width} w [{pen.dashes}] 0 d"
        self.operators.append(f"{style} {first} m {' l '.join(rest)} l {paint}")


def blob(
    x: float, y: float, across: float, up: float, *, lumps: float = 0, phase: float = 0, steps: int = 48
) -> list[Point]:
    """An ellipse, made irregular by `lumps`."""
    points = []
    for step in range(steps):
        angle = math.tau * step / steps
        swell = 1 + lumps * math.sin(3 * angle + phase)
        points.append((x + across * swell * math.cos(angle), y + up * swell * math.sin(angle)))
    return points


def to_pdf(sheets: Sequence[Canvas], *, title: str) -> bytes:
    with Pdf.new() as pdf:
        pdf.docinfo["/Title"] = title
        for sheet in sheets:
            page = pdf.add_blank_page(page_size=(sheet.width, sheet.height))
            page.obj.Resources = Dictionary(Font=helvetica.fonts())
            page.obj.Contents = pdf.make_stream("\n".join(sheet.operators).encode("ascii"))
        pdf.save(file := BytesIO(), deterministic_id=True)
    return file.getvalue()
