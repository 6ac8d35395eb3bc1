"""A homeowner's sketch of a new building, in pen on graph paper."""

from collections.abc import Sequence
from itertools import pairwise

from demo.drawings.canvas import BLUE, GREEN, RED, Canvas, Pen, Point, blob
from demo.drawings.job import NOTICE, Job

INK = "0.12 0.14 0.3"
BALLPOINT = Pen(INK, 1.2)


def sketch(job: Job) -> list[Canvas]:
    sheet = Canvas(612, 792)
    dice = job.dice("sketch")

    def draw(corners: Sequence[Point], pen: Pen = BALLPOINT) -> None:
        points = []
        for (x1, y1), (x2, y2) in pairwise(corners):
            steps = int(abs(x2 - x1) + abs(y2 - y1)) // 22 + 1
            points += [(x1 + (x2 - x1) * i / steps, y1 + (y2 - y1) * i / steps) for i in range(steps + 1)]
        sheet.line([(x + dice.uniform(-0.9, 0.9), y + dice.uniform(-0.9, 0.9)) for x, y in points], pen)

    def outline(x: float, y: float, width: float, height: float, pen: Pen = BALLPOINT) -> None:
        draw([(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)], pen)

    def write(x: float, y: float, text: str, size: float = 11, color: str = INK) -> None:
        with sheet.turned(x, y, dice.uniform(-1.5, 1.5)):
            sheet.text(0, 0, text, size, color=color, room=570 - x)

    grid = Pen("0.82 0.9 0.94", 0.4)
    for across in range(36, 577, 18):
        sheet.line([(across, 36), (across, 756)], grid)
    for up in range(36, 757, 18):
        sheet.line([(36, up), (576, up)], grid)
    sheet.text(306, 766, NOTICE, 8, bold=True, color=RED, anchor=0.5)
    write(58, 722, job.project, 18)
    write(58, 702, job.owner + (f" (redrawn, version {job.revision + 1})" if job.revision else ""), 12)

    outline(72, 180, 468, 486, Pen(INK, 1, "12 4 2 4"))
    write(80, 650, "lot line", 9)
    draw([(44, 166), (568, 166)])
    draw([(44, 130), (568, 130)])
    write(280, 143, "ROAD", 13)
    outline(100, 260, 100, 72)
    write(132, 292, "house")
    x, y = dice.uniform(270, 300), dice.uniform(440, 490)
    outline(x, y, 130, 90, Pen(INK, 2))
    write(x + 12, y + 41, f"NEW {job.building.upper()}", 12)
    outline(x - 24, y - 26, 178, 140, Pen(INK, 0.8, "3 4"))
    write(x - 20, y + 121, "edge of digging", 9)
    draw([(222, 166), (222, y + 50), (x, y + 50)])
    draw([(246, 166), (246, y + 24), (x, y + 24)])
    write(254, 200, "gravel drive (trucks stay on it)", 10)
    sheet.shape(blob(x + 70, y - 62, 34, 19, lumps=0.1), BALLPOINT)
    write(x + 50, y - 65, "dirt pile", 10)
    draw(
        [(x - 6, y - 88), (x + 30, y - 104), (x + 186, y - 100), (x + 190, y + 70), (x + 172, y + 96)],
        Pen(RED, 2.2, "9 4"),
    )
    write(x + 70, y - 122, "SILT FENCE", 12, RED)
    for tail_x, tail_y in ((120, 570), (130, 460), (350, 320), (440, 320)):
        sheet.arrow((tail_x, tail_y), (tail_x + 48, tail_y - 34), Pen(BLUE, 1.4), size=9)
    write(370, 262, "water runs this way", color=BLUE)
    for tree_x, tree_y in ((115, 610), (160, 625), (120, 390), (500, 220)):
        sheet.shape(blob(tree_x, tree_y, 17, 17, lumps=0.12, phase=tree_x), Pen(GREEN, 1.1))
    sheet.arrow((515, 596), (515, 638), Pen(INK, 1.6), size=11)
    write(510, 644, "N", 15)
    write(58, 96, "Silt fence goes in before we dig. Seed and straw as soon as the slab is poured.")
    write(58, 76, "No creek or wetland nearby. Not to scale.")
    return [sheet]
