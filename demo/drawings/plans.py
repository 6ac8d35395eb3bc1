"""An engineer's plan sets, on 11 by 17 sheets."""

from demo.drawings import details
from demo.drawings.canvas import BLUE, RED, Canvas, Pen
from demo.drawings.frame import north_and_scale, plan_sheet
from demo.drawings.job import Job
from demo.drawings.site import BOUNDARY, CONTOUR, EASEMENT, GRADING, LIMITS, LOT_LINE, SEWER, SILT_FENCE, Site, label

EXISTING = [("Property line", BOUNDARY), ("Existing contour", CONTOUR)]
PROPOSED = [*EXISTING, ("Lot line", LOT_LINE), ("Proposed contour", GRADING), ("Storm sewer", SEWER)]
SEQUENCE = [
    "Install the tracking pad and silt fence.",
    "Dig the pond and use it as a sediment basin.",
    "Strip topsoil. Seed and fence the stockpile.",
    "Grade the site. Lay storm sewer and protect each inlet.",
    "Pave, then spread topsoil, seed and mulch.",
    "Clean out the pond once the site is stable.",
    "Remove the temporary controls.",
]


def site_map(job: Job) -> list[Canvas]:
    notes = ["Contours are 1 foot apart.", "The site drains east to the creek.", "No floodplain is mapped on the site."]
    sheet = plan_sheet(job, "EXISTING SITE MAP", "C-1", legend=EXISTING, notes=notes)
    site = Site(job)
    site.contours(sheet)
    site.surroundings(sheet)
    site.flow(sheet)
    site.cover(sheet)
    north_and_scale(sheet)
    return [sheet]


def erosion_plan(job: Job) -> list[Canvas]:
    notes = [
        "Install perimeter controls before disturbing any ground.",
        "Inspect weekly, and within 24 hours after half an inch of rain.",
        "Sweep up soil tracked onto the road by the end of each day.",
        "Protect every inlet shown in a red circle.",
    ]
    legend = [*PROPOSED, ("Silt fence", SILT_FENCE), ("Limit of disturbance", LIMITS)]
    plan = plan_sheet(job, "EROSION CONTROL PLAN", "C-2", legend=legend, notes=notes)
    _developed(plan, job).controls(plan)

    sheet = plan_sheet(job, "EROSION CONTROL DETAILS", "C-3", notes=["Clean each control when it is half full."])
    for x, y, draw in (
        (80, 470, details.silt_fence),
        (540, 470, details.tracking_pad),
        (80, 130, details.inlet_protection),
    ):
        with sheet.turned(x, y, 0):
            draw(sheet)
    sheet.text(540, 330, "CONSTRUCTION SEQUENCE", 12, bold=True)
    for number, step in enumerate(SEQUENCE, start=1):
        sheet.text(540, 325 - number * 22, f"{number}. {step}", 10)
    return [*site_map(job), plan, sheet]


def stormwater_plan(job: Job) -> list[Canvas]:
    notes = ["All pavement and roofs drain to wet pond 1.", "Line the pond with 2 feet of compacted clay."]
    plan = plan_sheet(job, "STORMWATER PLAN", "SW-1", legend=PROPOSED, notes=notes)
    site = _developed(plan, job)
    label(plan, 800, site.pond_y - 128, "OUTLET: SEE SHEET SW-2", BLUE)

    sheet = plan_sheet(job, "POND CALCULATIONS", "SW-2", notes=["These figures are made up. No model was run."])
    with sheet.turned(70, 490, 0):
        details.pond_section(sheet, job)
    base = job.dice("flows").uniform(2.2, 4.8)
    flows = [["Storm", "Rain (in)", "Before (cfs)", "Into pond (cfs)", "After (cfs)"]]
    for years, rain, factor in ((1, 2.4, 1), (2, 2.7, 1.4), (10, 3.8, 3.1), (100, 6.2, 7.3)):
        peaks = (base * factor, base * (factor * 1.6 + 1.2), base * factor * 0.72)
        flows.append([f"{years}-year, 24-hour", str(rain), *(f"{peak:.1f}" for peak in peaks)])
    sheet.text(70, 400, "PEAK DISCHARGE", 12, bold=True)
    sheet.table(70, 390, [110, 65, 80, 90, 75], flows, 9)
    storage = [["Elevation (ft)", "Area (sq ft)", "Storage (cu ft)"]]
    storage += [
        [f"{job.water_level + foot}.0", f"{8900 + 2800 * foot:,}", f"{(8900 + 1400 * foot) * foot:,}"]
        for foot in range(5)
    ]
    sheet.text(70, 245, "STAGE AND STORAGE", 12, bold=True)
    sheet.table(70, 235, [140, 140, 140], storage, 9)
    sheet.text(70, 95, f"Suspended solids removed: {job.dice('solids').uniform(81, 88):.1f}%", 10, bold=True)
    with sheet.turned(570, 140, 0):
        _hydrograph(sheet)
    return [plan, sheet]


def plat(job: Job) -> list[Canvas]:
    notes = ["Outlot 1 is reserved for stormwater management.", "A solid dot marks an iron pipe found or set."]
    legend = [("Plat boundary", BOUNDARY), ("Lot line", LOT_LINE), ("Easement", EASEMENT)]
    sheet = plan_sheet(job, "PLAT", "P-1", legend=legend, notes=notes)
    site = Site(job)
    site.surroundings(sheet)
    site.layout(sheet, buildings=False)
    sheet.box(694, 164, 162, 512, EASEMENT)
    label(sheet, 775, 420, "DRAINAGE EASEMENT")
    for y in (174, 666):
        sheet.line([(104, y), (680, y)], EASEMENT)
    sheet.text(104, 70, job.project.upper(), 22, bold=True, room=600)
    sheet.text(104, 52, "Part of a made-up quarter section, Wisconsin", 10)
    north_and_scale(sheet)
    return [sheet]


def as_built(job: Job) -> list[Canvas]:
    notes = ["Red figures were surveyed after construction.", "The pond was cleaned of sediment before the survey."]
    sheet = plan_sheet(job, "AS-BUILT SURVEY", "AB-1", legend=PROPOSED, notes=notes)
    site = _developed(sheet, job)
    dice = job.dice("survey")
    rows = [["Feature", "Design (ft)", "As built (ft)"]]
    for feature, rise, offset in (("Top of berm", 4.5, 124), ("Outlet", 0, -128), ("Bottom", -5, 36)):
        built = job.water_level + rise + dice.uniform(-0.08, 0.08)
        rows.append([feature, f"{job.water_level + rise:.2f}", f"{built:.2f}"])
        sheet.text(775, site.pond_y + offset, f"{feature.upper()} {built:.2f}", bold=True, color=RED, anchor=0.5)
    sheet.table(104, 104, [110, 80, 80], rows, 8)
    sheet.text(420, 62, "RECORD DRAWING", 22, bold=True, color=RED)
    return [sheet]


def _developed(sheet: Canvas, job: Job) -> Site:
    site = Site(job)
    for layer in (site.contours, site.surroundings, site.layout, site.pond, site.sewer, site.flow, north_and_scale):
        layer(sheet)
    return site


def _hydrograph(sheet: Canvas) -> None:
    sheet.text(0, 260, "100-YEAR HYDROGRAPH", 12, bold=True)
    sheet.box(0, 0, 340, 250)
    for hour in range(10, 19):
        sheet.text((hour - 10) * 42.5, -12, str(hour), anchor=0.5)
    sheet.text(170, -26, "HOURS", anchor=0.5)
    for name, color, peak, at, tail in (("INTO POND", RED, 220, 90, 20), ("OUT OF POND", BLUE, 88, 115, 85)):
        curve = [(x, peak / (1 + ((x - at) / (16 if x < at else tail)) ** 2)) for x in range(0, 341, 2)]
        sheet.line(curve, Pen(color, 1.4))
        sheet.text(at + 22, peak + 4, name, color=color)
