"""Construction details, drawn in section."""

from demo.drawings.canvas import BLACK, BLUE, BROWN, GRAY, RED, WATER, WHITE, Canvas, Pen, Point
from demo.drawings.job import Job

GROUND = Pen(BROWN, 1.6)


def silt_fence(sheet: Canvas) -> None:
    sheet.line([(0, 92), (150, 80), (150, 52), (176, 52), (176, 78), (340, 70)], GROUND)
    sheet.shape([(180, 215), (188, 215), (188, 20), (184, 8), (180, 20)], fill=WHITE)
    sheet.line([(177, 205), (173, 56), (154, 56)], Pen(RED, 2))
    sheet.arrow((30, 115), (100, 109), Pen(BLUE, 1.2))
    sheet.text(48, 122, "FLOW", color=BLUE)
    _note(sheet, (235, 195), (189, 180), "WOOD POST, 3 FT APART")
    _note(sheet, (235, 140), (176, 130), "GEOTEXTILE FABRIC")
    _note(sheet, (235, 35), (168, 60), "4 x 6 IN TRENCH, BACKFILLED")
    _caption(sheet, "SILT FENCE")


def tracking_pad(sheet: Canvas) -> None:
    sheet.line([(0, 110), (30, 110), (30, 70), (300, 70), (300, 110), (370, 110)], GROUND)
    for row in range(3):
        for x in range(38 + row % 2 * 6, 294, 13):
            sheet.circle(x, 79 + row * 12, 5.5, Pen(GRAY))
    sheet.arrow((165, 45), (30, 45))
    sheet.arrow((165, 45), (300, 45))
    sheet.text(165, 32, "50 FT OR MORE", anchor=0.5)
    _note(sheet, (170, 165), (130, 108), "3 IN CLEAR STONE, 12 IN DEEP")
    sheet.text(318, 118, "ROAD")
    _caption(sheet, "STONE TRACKING PAD")


def inlet_protection(sheet: Canvas) -> None:
    sheet.line([(20, 170), (110, 165), (110, 30), (220, 30), (220, 165), (320, 170)], Pen(BLACK, 2.5))
    sheet.line([(95, 170), (118, 168), (132, 80), (198, 80), (212, 168), (235, 170)], Pen(RED, 2))
    for x in range(116, 212, 11):
        sheet.box(x, 170, 8, 7, fill=GRAY)
    _note(sheet, (250, 210), (200, 178), "INLET GRATE")
    _note(sheet, (250, 100), (204, 115), "FILTER BAG")
    _caption(sheet, "INLET PROTECTION")


def pond_section(sheet: Canvas, job: Job) -> None:
    basin: list[Point] = [(110, 130), (170, 120), (250, 40), (480, 40), (560, 120), (620, 130)]
    sheet.shape(basin, Pen(BLUE), WATER)
    sheet.line([(0, 195), (40, 195), *basin, (690, 195), (740, 195), (840, 95)], GROUND)
    sheet.line([(62, 175), (668, 175)], Pen(BLUE, 0.7, "8 4"))
    sheet.box(622, 108, 20, 58, Pen(width=1.2), WHITE)
    sheet.shape([(642, 120), (826, 104), (826, 94), (642, 110)], Pen(width=1.2), WHITE)
    sheet.text(365, 180, f"100-YEAR WATER {job.water_level + 3}.2", color=BLUE, anchor=0.5)
    sheet.text(365, 135, f"NORMAL WATER {job.water_level}.0", color=BLUE, anchor=0.5)
    sheet.text(365, 46, f"BOTTOM {job.water_level - 5}.0", anchor=0.5)
    sheet.text(715, 202, f"TOP OF BERM {job.water_level + 4}.5", anchor=0.5)
    _note(sheet, (160, 152), (138, 126), "SAFETY SHELF")
    _note(sheet, (660, 55), (634, 107), "RISER AND 18 IN OUTLET PIPE")
    _caption(sheet, "SECTION THROUGH WET POND 1")


def _note(sheet: Canvas, at: Point, target: Point, text: str) -> None:
    sheet.arrow((at[0] - 3, at[1] + 3), target, Pen(width=0.4), size=5)
    sheet.text(*at, text)


def _caption(sheet: Canvas, title: str) -> None:
    sheet.text(0, -14, title, 12, bold=True)
    sheet.line([(0, -19), (230, -19)], Pen(width=1.2))
    sheet.text(0, -30, "NOT TO SCALE", 7)
