"""The border, title block and legend of an 11 by 17 plan sheet."""

from collections.abc import Sequence

from demo.drawings.canvas import BLACK, GRAY, RED, WHITE, Canvas, Pen
from demo.drawings.job import ENGINEER, FIRM, NOTICE, Job

LEFT, RIGHT = 964, 1200  # Of the title block.
ROOM = RIGHT - LEFT - 24


def plan_sheet(
    job: Job, title: str, number: str, *, legend: Sequence[tuple[str, Pen]] = (), notes: Sequence[str] = ()
) -> Canvas:
    sheet = Canvas(1224, 792)
    sheet.box(24, 24, 1176, 744, Pen(width=1.6))
    sheet.line([(LEFT, 24), (LEFT, 768)], Pen(width=1.2))
    sheet.text(494, 750, NOTICE, 10, bold=True, color=RED, anchor=0.5)
    sheet.text((LEFT + RIGHT) / 2, 706, "RESERVED FOR APPROVAL STAMP", 7, color=GRAY, anchor=0.5)

    y = 650.0
    if legend:
        y = _section(sheet, y, "LEGEND")
        for label, pen in legend:
            sheet.line([(LEFT + 12, y + 3), (LEFT + 62, y + 3)], pen)
            sheet.text(LEFT + 72, y, label)
            y -= 15
    y = _section(sheet, y, "NOTES")
    for count, note in enumerate(notes, start=1):
        sheet.text(LEFT + 12, y, f"{count}.")
        y = sheet.paragraph(LEFT + 24, y, note, ROOM - 12) - 4

    y = _section(sheet, 290, "REVISIONS")
    for revision in range(job.revision + 1)[-3:]:
        sheet.text(LEFT + 12, y, str(revision))
        sheet.text(LEFT + 30, y, "Revised per review comments" if revision else "Issued for review")
        y -= 12
    sheet.text(LEFT + 12, _section(sheet, 222, "PREPARED BY"), FIRM, 12, bold=True)
    sheet.text(LEFT + 12, 179, ENGINEER)
    sheet.text(LEFT + 12, _section(sheet, 166, "PROJECT"), job.project, 13, bold=True, room=ROOM)
    sheet.text(LEFT + 12, 122, f"Owner: {job.owner}", room=ROOM)
    sheet.text(LEFT + 12, _section(sheet, 108, "SHEET"), title, 12, bold=True, room=ROOM)
    sheet.text(LEFT + 12, 38, f"Job no. {job.number}")
    sheet.text(RIGHT - 12, 38, number, 24, bold=True, anchor=1)
    return sheet


def north_and_scale(sheet: Canvas) -> None:
    sheet.shape([(920, 84), (911, 48), (920, 56)], fill=BLACK)
    sheet.shape([(920, 84), (929, 48), (920, 56)], fill=WHITE)
    sheet.text(920, 89, "N", 12, bold=True, anchor=0.5)
    for step in range(4):
        sheet.box(736 + 36 * step, 52, 36, 5, fill=WHITE if step % 2 else BLACK)
    for step in range(3):
        sheet.text(736 + 72 * step, 61, str(60 * step), 7, anchor=0.5)
    sheet.text(808, 40, "SCALE: 1 INCH = 60 FEET", 7, anchor=0.5)


def _section(sheet: Canvas, y: float, heading: str) -> float:
    sheet.line([(LEFT, y), (RIGHT, y)])
    sheet.text(LEFT + 12, y - 13, heading, 7, bold=True, color=GRAY)
    return y - 29
