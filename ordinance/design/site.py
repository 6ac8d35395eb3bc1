"""Standards for the site as a whole: erosion control (195-9), the model's inputs (195-11A) and fueling areas."""

from collections.abc import Iterator

from ordinance.design.figures import Erosion, Fueling, LandUse, Predevelopment
from ordinance.design.findings import Check, Checker
from ordinance.design.rows import STORMS
from ordinance.design.summary import Summary
from ordinance.law import Law


def erosion(row: Erosion, law: Law) -> Iterator[Check]:
    check, figures = Checker("erosion"), law.figures
    yield check.compare("Soil loss", row.soil_loss, "At most", figures["soil_loss"])
    if row.has_stockpile is False and row.stockpile_ft is None:
        yield check.skip("Stockpile setback", law.cite("stockpile_setback"), "There is no stockpile.")
    else:
        yield check.compare("Stockpile setback", row.stockpile_ft, "At least", figures["stockpile_setback"])
    yield check.compare("Topsoil depth", row.topsoil_in, "At least", figures["topsoil_depth"])


def rainfall(summary: Summary, law: Law) -> Iterator[Check]:
    """Exact, because a deeper storm also raises the predevelopment peak that the design is allowed."""
    check, row, large = Checker("rainfall"), summary.rainfall, law.figures["large_channel_drainage"]
    for years in STORMS:
        name = f"rain_{years}"
        yield check.compare(f"{years}-year rainfall", getattr(row, name), "Exactly", law.figures[name])
    if row.rain_25 is not None or any((each.drainage_acres or 0) > large.value for each in summary.channels):
        found = check.compare("25-year rainfall", row.rain_25, "At least", law.figures["rain_25"])
        yield found.noted("This depth is not from the ordinance, which gives none. It is NRCS's for the county.")
    yield check.expect("MSE3 rainfall distribution", row.mse3, True, law.cite("rain_distribution"))


def curve_number(row: Predevelopment, law: Law) -> Check:
    check, section = Checker("predevelopment", row.name), law.cite("woodland_A")
    if row.land_use is LandUse.OTHER:
        why = "Table 5 sets no maximum for this land use. Use the NRCS number for good condition."
        return check.skip("Curve number, other land use", section, why)
    if row.land_use is None or row.soil_group is None:
        return check.needs("Curve number", section, "Give the land use and soil group.")
    title = f"Curve number, {row.land_use.value} on soil {row.soil_group.value}"
    return check.compare(title, row.curve_number, "At most", law.figures[f"{row.land_use}_{row.soil_group}"])


def fueling(row: Fueling, law: Law) -> Check:
    check, title, section = Checker("fueling"), "Fueling areas leave no visible sheen", law.cite("fueling_area")
    if row.has_fueling is False:
        return check.skip(title, section, "There is no fueling or vehicle maintenance area.")
    return check.expect(title, row.prevents_sheen, True, section)
