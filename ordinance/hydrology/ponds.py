"""Level-pool routing, by the storage-indication method."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordinance.hydrology.hydrographs import Series

_GRAVITY = 32.174
_LEVELS = 400


@dataclass(frozen=True)
class Orifice:
    elevation_ft: float  # Its invert.
    diameter_ft: float
    coefficient: float

    def cfs(self, levels: Series) -> Series:
        """The wetted part of the circle, under the head on that part's centroid."""
        head, radius = np.maximum(levels - self.elevation_ft, 0), self.diameter_ft / 2
        angle = 2 * np.arccos(1 - np.minimum(head, self.diameter_ft) / radius)
        area = radius**2 / 2 * np.maximum(angle - np.sin(angle), 0)
        moment = area * (head - radius) + 2 / 3 * (radius * np.sin(angle / 2)) ** 3
        return self.coefficient * np.sqrt(2 * _GRAVITY * area * np.maximum(moment, 0))


@dataclass(frozen=True)
class Weir:
    elevation_ft: float  # Its crest.
    length_ft: float
    coefficient: float

    def cfs(self, levels: Series) -> Series:
        return self.coefficient * self.length_ft * np.maximum(levels - self.elevation_ft, 0) ** 1.5


@dataclass(frozen=True)
class Routed:
    outflow: Series
    peak_level_ft: float
    left_cu_ft: float
    still_rising: bool


class Pond:
    """It starts each storm at its lowest level. A `rating` gives the outflow at each level, besides any outlets."""

    def __init__(
        self,
        levels_ft: Sequence[float],
        storage_cu_ft: Sequence[float],
        outlets: Sequence[Orifice | Weir] = (),
        rating_cfs: Sequence[float] = (),
    ) -> None:
        bottom, top = levels_ft[0], levels_ft[-1]
        inverts = [outlet.elevation_ft for outlet in outlets if bottom < outlet.elevation_ft < top]
        levels = np.concatenate([np.linspace(bottom, top, _LEVELS), levels_ft, inverts])
        self.levels = np.unique(levels.round(7))
        self.storage = np.interp(self.levels, levels_ft, storage_cu_ft) - storage_cu_ft[0]
        self.outflow = np.interp(self.levels, levels_ft, rating_cfs) if rating_cfs else np.zeros(len(self.levels))
        for outlet in outlets:
            self.outflow += outlet.cfs(self.levels)

    def route(self, inflow: Series, step_hours: float) -> Routed | None:
        """None if the water would rise above the table: nothing is known about the pond there."""
        seconds = step_hours * 3600
        indication = 2 * self.storage / seconds + self.outflow
        slope = np.diff(self.outflow) / np.maximum(np.diff(indication), 1e-300)
        # Plain lists and one line of arithmetic: this loop is most of the time that a second opinion takes.
        edges, slopes = indication[1:].tolist(), slope.tolist()
        offsets = (self.outflow[:-1] - slope * indication[:-1]).tolist()
        dry = max(int(np.argmax(inflow > 0)) - 1, 0)
        held = flow = 0.0
        history: list[float] = []
        try:
            for coming in (inflow[dry:-1] + inflow[dry + 1 :]).tolist():
                held += coming - 2 * flow
                row = bisect_right(edges, held)
                flow = offsets[row] + slopes[row] * held if held > 0 else 0.0
                history.append(held)
        except IndexError:
            return None
        states = np.concatenate([np.zeros(dry + 1), history])
        return Routed(
            outflow=np.interp(states, indication, self.outflow),
            peak_level_ft=float(np.interp(states.max(), indication, self.levels)),
            left_cu_ft=float(np.interp(held, indication, self.storage)),
            still_rising=bool(states[-1] > states[-2]) and not math.isclose(states[-1], states[-2], abs_tol=1e-4),
        )
