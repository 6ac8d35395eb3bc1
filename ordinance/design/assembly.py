"""Turns the second opinion's rows into basins and ponds, or says what is missing. It needs NumPy."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from ordinance.design.inputs import LONGEST_TC_MINUTES, Cover, FlowKind, Outlet, OutletKind, PondRow, Segment, SubBasin
from ordinance.design.rows import Row, key_of
from ordinance.design.summary import Summary
from ordinance.hydrology import nrcs, travel
from ordinance.hydrology.hydrographs import Basin
from ordinance.hydrology.ponds import Orifice, Pond, Weir
from ordinance.hydrology.runoff import composite_number, weighted_number
from ordinance.law import Law

_COEFFICIENTS = {OutletKind.ORIFICE: 0.6, OutletKind.SHARP_WEIR: 3.33, OutletKind.BROAD_WEIR: 2.6}
_AREAS_AGREE = Decimal("0.01")


class Incomplete(ValueError):
    pass


def given(row: Row, *columns: str, of: str = "") -> list[float]:
    if missing := [name for name in columns if getattr(row, name) is None]:
        labels = (str(type(row).model_fields[name].title).removeprefix("Or ") for name in missing)
        raise Incomplete(f"{of}{' ' if of else ''}needs a figure for: {', '.join(labels)}.")
    return [float(getattr(row, name)) for name in columns]


def basin_of(row: SubBasin, summary: Summary, law: Law) -> Basin:
    """Covers and segments, where they are listed, are used in place of the number typed for the sub-basin."""
    if row.period is None or not row.drains_to:
        raise Incomplete("say whether it is before or after development, and where it drains to.")
    if covers := [each for each in summary.covers if key_of(each.basin) == key_of(row.name)]:
        parts = [_part(each) for each in covers]
        acres, number = sum(area for area, _ in parts), float(weighted_number(parts))
        if row.acres and abs(Decimal(acres) - row.acres) > row.acres * _AREAS_AGREE:
            raise Incomplete(f"its covers add up to {acres:g} acres, not {float(row.acres):g}.")
    else:
        acres, number = given(row, "acres", "curve_number")
    if segments := [each for each in summary.segments if key_of(each.basin) == key_of(row.name)]:
        hours = max(sum(_hours(each, law) for each in segments), travel.SHORTEST_TC_HOURS)
        if hours * 60 > LONGEST_TC_MINUTES:
            raise Incomplete(f"its segments take more than {LONGEST_TC_MINUTES} minutes. Check the slopes.")
    else:
        hours = given(row, "tc_minutes")[0] / 60
    return Basin(acres, number, hours)


def _part(row: Cover) -> tuple[float, float]:
    (acres,) = given(row, "acres", of="a cover")
    if row.curve_number is not None:
        number = float(row.curve_number)
    elif row.cover and row.soil_group:
        number = nrcs.cover_number(row.cover, row.soil_group)
    else:
        raise Incomplete("give each cover's kind and soil group, or its curve number.")
    if row.impervious_percent:
        number = composite_number(number, float(row.impervious_percent), float(row.unconnected_percent or 0))
    return acres, number


def _hours(row: Segment, law: Law) -> float:
    length, slope = given(row, "length_ft", "slope", of="a segment")
    match row.kind:
        case None:
            raise Incomplete("choose the kind of flow in each segment.")
        case FlowKind.SHEET:
            if length > travel.LONGEST_SHEET_FT:
                raise Incomplete(f"TR-55 allows at most {travel.LONGEST_SHEET_FT} ft of sheet flow.")
            n = nrcs.sheet_flow_n(row.surface) if row.surface and not row.n else given(row, "n", of="sheet flow")[0]
            return travel.sheet_hours(length, slope, n, float(law.figures["rain_2"].value))
        case FlowKind.CHANNEL:
            return travel.channel_hours(length, slope, *given(row, "n", "area_sq_ft", "perimeter_ft", of="a channel"))
        case _:
            return travel.shallow_hours(length, slope, paved=row.kind is FlowKind.PAVED)


def pond_of(row: PondRow, summary: Summary) -> Pond:
    if not row.drains_to:
        raise Incomplete("say where it drains to.")
    stages = [each for each in summary.stages if key_of(each.pond) == key_of(row.name)]
    rated = any(each.outflow_cfs is not None for each in stages)
    columns = ["elevation_ft", "storage_cu_ft", *(["outflow_cfs"] if rated else [])]
    rows = sorted(given(each, *columns, of="a stage") for each in stages)
    if len(rows) < 2:
        raise Incomplete("give at least two rows of stage and storage.")
    for lower, upper in pairwise(rows):
        if upper[0] == lower[0]:
            raise Incomplete(f"elevation {upper[0]:g} is listed twice.")
        if upper[1] <= lower[1]:
            raise Incomplete(f"total storage must grow with elevation, and does not at {upper[0]:g}.")
        if rated and upper[2] < lower[2]:
            raise Incomplete(f"the outflow falls at elevation {upper[0]:g}.")
    outlets = [_outlet(each) for each in summary.outlets if key_of(each.pond) == key_of(row.name)]
    if rated == bool(outlets):
        raise Incomplete(f"give either its outlets or an outflow at each stage{', not both' if rated else ''}.")
    if (rated and rows[0][2]) or any(outlet.elevation_ft < rows[0][0] for outlet in outlets):
        raise Incomplete("start its table at a level where nothing flows out yet.")
    levels, storage, *rating = zip(*rows, strict=True)
    return Pond(levels, storage, outlets, *rating)


def _outlet(row: Outlet) -> Orifice | Weir:
    if row.kind is None:
        raise Incomplete("choose the kind of each outlet.")
    coefficient = float(row.coefficient or _COEFFICIENTS[row.kind])
    if row.kind is OutletKind.ORIFICE:
        elevation, inches = given(row, "elevation_ft", "diameter_in", of="an orifice")
        return Orifice(elevation, inches / 12, coefficient)
    elevation, length = given(row, "elevation_ft", "length_ft", of="a weir")
    return Weir(elevation, length, coefficient)


def strays(summary: Summary) -> list[str]:
    """Rows that name a sub-basin or pond which is not listed. Leaving them out in silence would change the answer."""

    def unlisted(names: Sequence[str], listed: Sequence[SubBasin | PondRow]) -> list[str]:
        return [name for name in dict.fromkeys(names) if key_of(name) not in {key_of(each.name) for each in listed}]

    basins = [*(each.basin for each in summary.covers), *(each.basin for each in summary.segments)]
    ponds = [*(each.pond for each in summary.stages), *(each.pond for each in summary.outlets)]
    return [
        *(f"{name}: add it to the sub-basins, or correct the name." for name in unlisted(basins, summary.basins)),
        *(f"{name}: add it to the ponds, or correct the name." for name in unlisted(ponds, summary.ponds)),
    ]
