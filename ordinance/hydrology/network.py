"""Sub-basins added together and routed through ponds, down to each discharge point."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import numpy as np

from ordinance.hydrology import nrcs
from ordinance.hydrology.hydrographs import STEP_HOURS, Basin, Series, hydrographs
from ordinance.hydrology.ponds import Pond, Routed

_EXTRA_HOURS = 72  # A pond below a slow one can go on rising long after the rain.


@dataclass
class Storm:
    """What one depth of rain does. A place below an overtopped pond has no flow at all, rather than a guess."""

    arriving: dict[str, Series] = field(default_factory=dict)
    routed: dict[str, Routed] = field(default_factory=dict)
    overtopped: set[str] = field(default_factory=set)


def run(
    basins: Sequence[tuple[Basin, str]],
    ponds: Mapping[str, tuple[Pond, str]],
    rains_in: Sequence[float],
    step: float = STEP_HOURS,
) -> list[Storm]:
    """Each basin and pond comes with the name of the pond or discharge point that it drains to."""
    flows = [(hydrographs(basin, rains_in, step=step), to) for basin, to in basins]
    length = max((rows.shape[1] for rows, _ in flows), default=math.ceil(nrcs.mse3()[-1][0] / step)) + 2
    storms = []
    for number in range(len(rains_in)):
        local = [(rows[number], to) for rows, to in flows]
        storm = _follow(local, ponds, length, step)
        if any(routed.still_rising for routed in storm.routed.values()):
            storm = _follow(local, ponds, length + round(_EXTRA_HOURS / step), step)
        storms.append(storm)
    return storms


def _follow(
    local: Sequence[tuple[Series, str]], ponds: Mapping[str, tuple[Pond, str]], length: int, step: float
) -> Storm:
    places = {*ponds, *(to for _, to in local), *(to for _, to in ponds.values())}
    storm = Storm({place: np.zeros(length) for place in places})
    for flow, to in local:
        storm.arriving[to][: len(flow)] += flow
    upstream = {name: [other for other, (_, to) in ponds.items() if to == name] for name in ponds}
    for name in TopologicalSorter(upstream).static_order():
        pond, to = ponds[name]
        if name in storm.arriving and (routed := pond.route(storm.arriving[name], step)):
            storm.routed[name] = routed
            if to in storm.arriving:
                storm.arriving[to] += routed.outflow
            continue
        if name in storm.arriving:
            storm.overtopped.add(name)
        storm.arriving.pop(to, None)
    return storm
