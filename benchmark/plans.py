"""Times the examining of an uploaded plan, as AutoCAD writes one: each piece of SHX text is an annotation."""

from collections.abc import Iterator
from io import BytesIO
from time import thread_time

from pikepdf import Dictionary, Name, Pdf

from benchmark.measuring import Failed, Measurement
from cases.pdf.examine import SECONDS_ALLOWED, examine_in_full

SHEETS, NOTES = 60, 500


def measure() -> Iterator[Measurement]:
    plan, started = annotated_plan(), thread_time()
    opens, took = examine_in_full(plan, SECONDS_ALLOWED).safe_to_show, thread_time() - started
    if not opens and took < SECONDS_ALLOWED:  # Running out of time is a missed target, and shows as one.
        raise Failed("The plan with many annotations would download instead of opening.")
    yield Measurement("Examining an AutoCAD plan", "ms", took * 1000, SECONDS_ALLOWED * 1000)


def annotated_plan() -> BytesIO:
    with Pdf.new() as pdf:
        for _ in range(SHEETS):
            page = pdf.add_blank_page(page_size=(2592, 1728))
            page.obj.Annots = [pdf.make_indirect(_shx_text(number)) for number in range(NOTES)]
        pdf.save(file := BytesIO())
    return file


def _shx_text(number: int) -> Dictionary:
    x, y = number % 25 * 100, number // 25 * 80
    return Dictionary(
        Subtype=Name.Square,
        Rect=[x, y, x + 60, y + 12],
        Border=[0, 0, 0],
        F=64,
        T="AutoCAD SHX Text",
        Contents=f"INV. {900 + number / 100:.2f}",
        NM=f"{number:036}",
    )
