"""Works out the second opinion. It needs NumPy: go through `opinion.second_opinion`."""

import numpy as np

from ordinance.design.assembly import Incomplete, basin_of, given, pond_of, strays
from ordinance.design.findings import row_for
from ordinance.design.inputs import Conduit, Period, SubBasin
from ordinance.design.opinion import (
    SHORT_TC_MINUTES,
    BasinResult,
    Comparison,
    ConduitResult,
    Hydrograph,
    Opinion,
    PondResult,
)
from ordinance.design.rows import STORMS, key_of
from ordinance.design.summary import MOST_POINTS, Summary
from ordinance.hydrology import manning, network
from ordinance.hydrology.hydrographs import STEP_HOURS, Basin, Series
from ordinance.hydrology.ponds import Pond
from ordinance.hydrology.runoff import runoff_depth
from ordinance.law import Law

Ponds = dict[str, tuple[Pond, str]]
_DRAWN_HOURS, _DRAWN_EVERY = (10, 24), 20


def compute(summary: Summary, law: Law) -> Opinion:
    opinion, rains = Opinion(strays(summary)), {years: float(law.figures[f"rain_{years}"].value) for years in STORMS}
    basins: list[tuple[SubBasin, Basin]] = []
    ponds: Ponds = {}
    for row in summary.basins:
        try:
            basin = basin_of(row, summary, law)
        except Incomplete as why:
            opinion.problems.append(f"{row.name}: {why}")
            continue
        basins.append((row, basin))
        depths = {years: runoff_depth(rain, basin.curve_number) for years, rain in rains.items()}
        minutes = basin.tc_hours * 60
        opinion.basins.append(BasinResult(row.name, str(row.period), basin.acres, basin.curve_number, minutes, depths))
    for pond in summary.ponds:
        try:
            ponds[key_of(pond.name)] = (pond_of(pond, summary), key_of(pond.drains_to))
        except Incomplete as why:
            opinion.problems.append(f"{pond.name}: {why}")
    # A peak from part of the site would look like an answer, so there is none until every row can be used.
    opinion.problems = opinion.problems or _wrong_turns(summary, ponds)
    if basins and not opinion.problems:
        _add_flows(opinion, summary, basins, ponds, list(rains.values()))
    for conduit in summary.conduits:
        try:
            opinion.conduits.append(_conduit(conduit))
        except Incomplete as why:
            opinion.problems.append(f"{conduit.name}: {why}")
    return opinion


def _path(place: str, ponds: Ponds) -> list[str]:
    """The ponds from here down, and last the discharge point. In a loop it ends on a pond."""
    path = [key_of(place)]
    while path[-1] in ponds and len(path) <= len(ponds):
        path.append(ponds[path[-1]][1])
    return path


def _wrong_turns(summary: Summary, ponds: Ponds) -> list[str]:
    problems, points = [], {key_of(point) for point in summary.points}
    for pond in summary.ponds:
        if _path(pond.name, ponds)[-1] in ponds:
            problems.append(f"{pond.name}: its water never reaches a discharge point. The ponds drain in a circle.")
    sources = [(row.name, row.drains_to) for rows in (summary.basins, summary.ponds) for row in rows]
    for name, to in sources:
        if points and key_of(to) not in {*points, *ponds}:
            problems.append(f"{name}: it drains to “{to}”, which is not one of the ponds or discharge points.")
    if len({key_of(to) for _, to in sources} - ponds.keys()) > MOST_POINTS:
        problems.append(f"A summary can have up to {MOST_POINTS} discharge points.")
    periods: dict[str, set[Period | None]] = {name: set() for name in ponds}
    for row in summary.basins:
        for name in ponds.keys() & _path(row.drains_to, ponds):
            periods[name].add(row.period)
    for pond in summary.ponds:
        if not (fed := periods[key_of(pond.name)]):
            problems.append(f"{pond.name}: no sub-basin drains to it.")
        elif len(fed) > 1:
            problems.append(f"{pond.name}: it is fed both before and after development. List it once for each.")
    return problems


def _add_flows(
    opinion: Opinion, summary: Summary, basins: list[tuple[SubBasin, Basin]], ponds: Ponds, rains: list[float]
) -> None:
    names = {key_of(row.drains_to): row.drains_to for rows in (summary.basins, summary.ponds) for row in rows}
    names |= {key_of(point): point for point in summary.points}
    curves: dict[tuple[str, int], dict[str, list[tuple[float, float]]]] = {}
    for period in Period:
        paths = [(basin, _path(row.drains_to, ponds)) for row, basin in basins if row.period is period]
        used = {name: pond for name, pond in ponds.items() if any(name in path for _, path in paths)}
        storms = network.run([(basin, path[0]) for basin, path in paths], used, rains) if paths else []
        for point in dict.fromkeys(path[-1] for _, path in paths):
            short = any(basin.tc_hours < SHORT_TC_MINUTES / 60 for basin, path in paths if path[-1] == point)
            reported = row_for(point, summary.peaks)
            for years, storm in zip(STORMS, storms, strict=True):
                flow, typed = storm.arriving.get(point), getattr(reported, f"{period}_{years}", None)
                theirs = None if typed is None else float(typed)
                opinion.comparisons.append(Comparison(names[point], years, period.value, _peak(flow), theirs, short))
                if flow is not None:
                    curves.setdefault((names[point], years), {})[period.value] = _outline(flow)
        for row in (row for row in summary.ponds if key_of(row.name) in used):
            opinion.ponds += [_pond(row.name, *each) for each in zip(STORMS, storms, strict=True)]
    order = list(dict.fromkeys(each.point for each in opinion.comparisons))
    opinion.comparisons.sort(key=lambda each: order.index(each.point))
    opinion.hydrographs = [Hydrograph(point, years, drawn) for (point, years), drawn in curves.items()]


def _peak(flow: Series | None) -> float | None:
    return None if flow is None else float(flow.max())


def _pond(name: str, years: int, storm: network.Storm) -> PondResult:
    key = key_of(name)
    inflow = _peak(storm.arriving.get(key))
    if routed := storm.routed.get(key):
        return PondResult(name, years, False, inflow, _peak(routed.outflow), routed.peak_level_ft, routed.still_rising)
    return PondResult(name, years, key in storm.overtopped, inflow)


def _outline(flow: Series) -> list[tuple[float, float]]:
    """Enough points to draw, always with the peak among them."""
    first, last = (round(hour / STEP_HOURS) for hour in _DRAWN_HOURS)
    top = int(flow.argmax()) or first
    last = min(max(last, top + top // 8), len(flow) - 1)
    near = np.arange(top - 100, top + 100, 4)
    steps = np.unique(np.clip([*range(first, last, _DRAWN_EVERY), last, *near], min(first, top), last))
    return list(zip((steps * STEP_HOURS).tolist(), flow[steps].tolist(), strict=True))


def _conduit(row: Conduit) -> ConduitResult:
    n, slope = given(row, "n", "slope")
    shape: manning.Pipe | manning.Trapezoid
    if row.diameter_in:
        shape = manning.Pipe(float(row.diameter_in) / 12)
    elif row.depth_ft and (row.bottom_ft or row.side_slope):
        shape = manning.Trapezoid(float(row.depth_ft), float(row.bottom_ft or 0), float(row.side_slope or 0))
    else:
        raise Incomplete("give a pipe's diameter, or a channel's depth with its bottom width or side slope.")
    design = float(row.design_cfs) if row.design_cfs else None
    flow = manning.normal_flow(shape, design, n, slope) if design else None
    capacity = manning.flow_at(shape, shape.depth_ft, n, slope).cfs
    return ConduitResult(row.name, capacity, design, *((flow.depth_ft, flow.feet_a_second) if flow else (None, None)))
