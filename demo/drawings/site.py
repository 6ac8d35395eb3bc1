"""One made-up site, drawn in layers. The ground falls from a road on the west to a pond and a creek on the east."""

import math
import re

from demo.drawings.canvas import BLACK, BLUE, BROWN, GRAY, GREEN, PALE, RED, WATER, WHITE, Canvas, Pen, Point, blob
from demo.drawings.job import Job

BOUNDARY = Pen(BLACK, 1.6, "22 3 3 3 3 3")
CONTOUR = Pen(BROWN, 0.5, "5 3")
LOT_LINE = Pen(BLACK, 0.7)
GRADING = Pen(GREEN, 0.9)
SEWER = Pen(BLUE, 1.8, "9 3")
SILT_FENCE = Pen(RED, 2, "12 3 2 3")
LIMITS = Pen(GRAY, 1.3, "2 3")
EASEMENT = Pen(GRAY, 0.6, "7 4")

WEST, EAST, SOUTH, NORTH = 104, 870, 150, 690
OUTLOT = 680  # The west line of the pond's outlot.
FEET = 60 / 72  # To a point.
SUBDIVISION = re.compile(
    r"subdivision|estates|phase|acres|meadows|ridge|hills|woods|homes|plat|\blots\b", re.IGNORECASE
)


class Site:
    def __init__(self, job: Job) -> None:
        dice = job.dice("site")
        self.job = job
        self.phase = dice.uniform(0, math.tau)
        self.bend = dice.uniform(12, 30)
        self.lots_a_side = dice.randint(4, 6)
        self.pond_y = dice.uniform(340, 470)
        self.road = dice.choice(["QUARRY ROAD", "MILL ROAD", "ORCHARD ROAD", "TOWN LINE ROAD"])
        self.street = dice.choice(["ASTER COURT", "SEDGE COURT", "LARK COURT", "TAMARACK COURT"])
        self.subdivided = bool(SUBDIVISION.search(job.project))

    def centerline(self, x: float) -> float:
        return 420 + (self.bend * math.sin(x / 130 + self.phase) if self.subdivided else 0)

    def contours(self, sheet: Canvas) -> None:
        for step in range(17):
            points = [
                (
                    145
                    + step * 43
                    + 26 * math.sin(y / 95 + self.phase + step * 0.2)
                    + 8 * math.sin(y / 41 + step * 0.4),
                    y,
                )
                for y in range(122, 724, 10)
            ]
            sheet.line(points, CONTOUR if step % 5 else Pen(BROWN, 0.9, "9 3"))
            sheet.text(points[-1][0], 726, str(self.job.water_level + 18 - step), 6.5, color=BROWN, anchor=0.5)

    def surroundings(self, sheet: Canvas) -> None:
        sheet.box(48, 110, 38, 620, Pen(GRAY), PALE)
        with sheet.turned(70, 570, 90):
            sheet.text(0, 0, self.road, 9, bold=True, anchor=0.5)
        sheet.line(
            [(924 + 11 * math.sin(y / 38 + self.phase), y) for y in range(122, 724, 8)], Pen(BLUE, 1.2, "14 3 2 3")
        )
        with sheet.turned(952, 420, 90):
            sheet.text(0, 0, "UNNAMED CREEK", color=BLUE, anchor=0.5)
        sheet.box(WEST, SOUTH, EAST - WEST, NORTH - SOUTH, BOUNDARY)
        sheet.text(487, NORTH + 6, f"N 89°42'10\" E {(EAST - WEST) * FEET:.2f}'", anchor=0.5)
        sheet.text(487, SOUTH - 13, f"S 89°42'10\" W {(EAST - WEST) * FEET:.2f}'", anchor=0.5)
        with sheet.turned(EAST + 13, 560, 90):
            sheet.text(0, 0, f"S 00°17'50\" E {(NORTH - SOUTH) * FEET:.2f}'", anchor=0.5)
        for x in (WEST, EAST):
            for y in (SOUTH, NORTH):
                sheet.circle(x, y, 3, fill=BLACK)

    def cover(self, sheet: Canvas) -> None:
        dice = self.job.dice("trees")
        for _ in range(26):
            crown = blob(dice.uniform(560, 845), dice.uniform(595, 665), 13, 13, lumps=0.1, phase=dice.random() * 6)
            sheet.shape(crown[::2], Pen(GREEN), "0.9 0.96 0.89")
        label(sheet, 700, 565, "WOODS")
        label(sheet, 300, 470, "CROPLAND, SILT LOAM, SOIL GROUP B")
        label(sheet, 580, 330, "MEADOW, CLAY LOAM, SOIL GROUP C")
        for number, (x, y) in enumerate([(240, 300), (470, 540), (770, self.pond_y)], start=1):
            sheet.circle(x, y, 4, fill=BLACK)
            sheet.text(x + 8, y - 3, f"BORING B-{number}", 7)

    def layout(self, sheet: Canvas, *, buildings: bool = True) -> None:
        if self.subdivided:
            self._lots(sheet, buildings)
        elif buildings:
            self._building_and_parking(sheet)
        else:
            label(sheet, 390, 420, f"LOT 1, {(OUTLOT - WEST) * (NORTH - SOUTH) * FEET**2:,.0f} SQ FT")
        sheet.line([(OUTLOT, SOUTH), (OUTLOT, NORTH)], LOT_LINE)
        label(sheet, 775, 640, "OUTLOT 1")

    def pond(self, sheet: Canvas) -> None:
        for ring in range(4):
            outline = blob(775, self.pond_y, 72 - ring * 8, 112 - ring * 9, lumps=0.07, phase=self.phase)
            sheet.shape(outline, GRADING if ring < 3 else Pen(BLUE), WHITE if ring < 3 else WATER)
        sheet.text(775, self.pond_y + 4, "WET POND 1", 9, bold=True, color=BLUE, anchor=0.5)
        sheet.text(775, self.pond_y - 8, f"WATER {self.job.water_level}.0", 7, color=BLUE, anchor=0.5)

    def sewer(self, sheet: Canvas) -> None:
        inlets = self._inlets()
        sheet.line([*inlets, (735, self.pond_y)], SEWER)
        for x, y in inlets:
            sheet.box(x - 3.5, y - 3.5, 7, 7, Pen(BLUE), BLUE)
        sheet.line([(815, self.pond_y - 20), (905, self.pond_y - 50)], SEWER)
        sheet.circle(815, self.pond_y - 20, 5, Pen(BLUE, 1.2), WHITE)

    def flow(self, sheet: Canvas) -> None:
        for x in range(190, 660, 110):
            sheet.arrow((x, 650), (x + 34, 640), Pen(BLUE, 1))
            sheet.arrow((x, 190), (x + 34, 200), Pen(BLUE, 1))

    def controls(self, sheet: Canvas) -> None:
        sheet.box(WEST + 9, SOUTH + 9, EAST - WEST - 16, NORTH - SOUTH - 18, LIMITS)
        # Each revision carries the fence farther, as a reviewer might have asked.
        start = max(WEST + 20, 480 - 180 * self.job.revision)
        sheet.line([(start, 168), (856, 168), (856, 672), (start, 672)], SILT_FENCE)
        for x, y in self._inlets():
            sheet.circle(x, y, 9, Pen(RED, 1.2))
        y = self.centerline(115)
        sheet.box(86, y - 15, 62, 30, Pen(RED, 1), WHITE)
        dice = self.job.dice("stone")
        for _ in range(36):
            sheet.circle(dice.uniform(90, 144), y + dice.uniform(-11, 11), 1.5, Pen(GRAY, 0.4))
        label(sheet, 160, y + 24, "STONE TRACKING PAD", RED)
        sheet.shape(blob(765, 200, 44, 18, lumps=0.08), Pen(BROWN, 1), "0.95 0.9 0.82")
        sheet.text(765, 197, "STOCKPILE", 7, bold=True, anchor=0.5)

    def _inlets(self) -> list[Point]:
        return [(x, self.centerline(x) - 13) for x in (220, 340, 460, 580)]

    def _lots(self, sheet: Canvas, buildings: bool) -> None:
        width = (OUTLOT - WEST) / self.lots_a_side
        sheet.line([(620, self.centerline(620)), (OUTLOT, self.centerline(620))], LOT_LINE)
        for index in range(self.lots_a_side):
            x = WEST + index * width
            middle = x + width / 2
            if index:
                sheet.line([(x, SOUTH), (x, NORTH)], LOT_LINE)
            for side, rear, number in ((1, NORTH, index + 1), (-1, SOUTH, 2 * self.lots_a_side - index)):
                y = self.centerline(middle)
                area = width * (abs(rear - y) - 30) * FEET**2
                if buildings:
                    sheet.box(middle + 10, y, 13, side * 78, Pen(GRAY, 0.4), PALE)
                    sheet.box(middle - 28, y + side * 78, 56, side * 42, fill=WHITE)
                label(sheet, middle, y + side * 155, f"LOT {number}")
                sheet.text(middle, y + side * 155 - 12, f"{area:,.0f} SQ FT", 6.5, anchor=0.5)
        # A wide pale line over a wider dark one gives the street both of its edges.
        street = [(x, self.centerline(x)) for x in range(86, 616, 12)]
        paving = PALE if buildings else WHITE
        sheet.line(street, Pen(BLACK, 37.5))
        sheet.circle(*street[-1], 44, LOT_LINE, paving)
        sheet.line(street, Pen(paving, 36))
        with sheet.turned(
            400, self.centerline(400), math.degrees(math.atan2(self.centerline(430) - self.centerline(370), 60))
        ):
            sheet.text(0, 0, self.street, bold=True, anchor=0.5)

    def _building_and_parking(self, sheet: Canvas) -> None:
        width = 70 + self.lots_a_side * 40
        corners = [(86, 436), (190, 436), (190, 480), (620, 480), (620, 290), (190, 290), (190, 404), (86, 404)]
        sheet.shape(corners, fill=PALE)
        for x in range(212, 610, 13):
            for y in (290, 348, 372, 456):
                sheet.line([(x, y), (x, y + 24)], Pen(GRAY, 0.5))
        sheet.line([(212, 372), (602, 372)], Pen(GRAY, 0.5))
        sheet.box(405 - width / 2, 496, width, 116, Pen(width=1.8), WHITE)
        sheet.text(405, 558, "BUILDING", 10, bold=True, anchor=0.5)
        area = f"{width * 116 * FEET**2:,.0f} SQ FT, FLOOR {self.job.water_level + 14}.5"
        sheet.text(405, 544, area, 7, anchor=0.5)


def label(sheet: Canvas, x: float, y: float, text: str, color: str = BLACK) -> None:
    """Centered on a white patch, so that it can be read over contours."""
    half = len(text) * 2.7 + 2
    sheet.box(x - half, y - 3, 2 * half, 12, Pen(WHITE), WHITE)
    sheet.text(x, y, text, bold=True, color=color, anchor=0.5)
