"""Our own peak flows, beside the engineer's."""

from dataclasses import dataclass, field

from ordinance.design.summary import Summary
from ordinance.law import Law

WORTH_A_LOOK_PERCENT = 10
# With a short time of concentration, sound programs differ from each other by up to 15%.
SHORT_TC_MINUTES, SHORT_TC_PERCENT = 15, 20
_ROUNDING_CFS = 0.01


@dataclass(frozen=True)
class Comparison:
    point: str
    years: int
    period: str
    ours_cfs: float | None  # None below a pond that overtops.
    theirs_cfs: float | None
    short_tc: bool

    @property
    def percent(self) -> float | None:
        """How far the engineer's peak is above ours."""
        if not self.ours_cfs or self.theirs_cfs is None:
            return None
        return round((self.theirs_cfs - self.ours_cfs) / self.ours_cfs * 100, 6)

    @property
    def worth_a_look(self) -> bool:
        if self.ours_cfs is None or self.theirs_cfs is None or abs(self.theirs_cfs - self.ours_cfs) < _ROUNDING_CFS:
            return False
        return self.percent is None or abs(self.percent) > (SHORT_TC_PERCENT if self.short_tc else WORTH_A_LOOK_PERCENT)


@dataclass(frozen=True)
class BasinResult:
    name: str
    period: str
    acres: float
    curve_number: float
    tc_minutes: float
    runoff_in: dict[int, float]


@dataclass(frozen=True)
class PondResult:
    name: str
    years: int
    overtops: bool
    inflow_cfs: float | None = None
    outflow_cfs: float | None = None
    level_ft: float | None = None
    still_rising: bool = False


@dataclass(frozen=True)
class ConduitResult:
    name: str
    capacity_cfs: float
    design_cfs: float | None
    depth_ft: float | None  # Of the design flow. None if there is none or it does not fit.
    feet_a_second: float | None


@dataclass(frozen=True)
class Hydrograph:
    point: str
    years: int
    curves: dict[str, list[tuple[float, float]]]  # Hours and cfs, before and after.


@dataclass
class Opinion:
    problems: list[str] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    basins: list[BasinResult] = field(default_factory=list)
    ponds: list[PondResult] = field(default_factory=list)
    conduits: list[ConduitResult] = field(default_factory=list)
    hydrographs: list[Hydrograph] = field(default_factory=list)

    @property
    def short_tc(self) -> bool:
        return any(each.short_tc for each in self.comparisons)


def second_opinion(summary: Summary, law: Law) -> Opinion | None:
    """None if the summary gives nothing to compute from."""
    tables = (summary.basins, summary.covers, summary.segments, summary.ponds, summary.stages, summary.outlets)
    if not any((*tables, summary.conduits)):
        return None
    from ordinance.design.computing import compute  # NumPy takes a while to load, and most requests never need it.

    return compute(summary, law)
