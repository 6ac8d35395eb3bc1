"""Stricter values that the office sets for one site (195-10D(7))."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from ordinance.design.findings import amount
from ordinance.law import Law


@dataclass(frozen=True)
class Standard:
    label: str
    figures: tuple[str, ...]
    is_ceiling: bool = False

    def unit(self, law: Law) -> str:
        return law.figures[self.figures[0]].unit

    def tightens(self, value: Decimal, law: Law) -> list[str]:
        """The figures that `value` is stricter than. It never loosens the others."""
        sign = -1 if self.is_ceiling else 1
        return [name for name in self.figures if sign * value > sign * law.figures[name].value]

    def describe(self, value: Decimal, law: Law) -> str:
        return f"{self.label}: {'at most' if self.is_ceiling else 'at least'} {amount(value, self.unit(law))}"


def _each(prefix: str, endings: str) -> tuple[str, ...]:
    return tuple(f"{prefix}_{ending}" for ending in endings.split())


STANDARDS = {
    "peak": Standard("Peak flow, as a share of predevelopment", ("peak_share",), is_ceiling=True),
    "solids": Standard("Suspended solids removed", _each("solids", "new infill redevelopment")),
    "phosphorus": Standard("Phosphorus removed", _each("phosphorus", "new infill redevelopment")),
    "infiltration": Standard("Infiltration, as a share of predevelopment", _each("infiltration", "low medium high")),
    "infiltration_area": Standard("Share of the site for infiltration", _each("infiltration_area", "low medium high")),
    "separation": Standard(
        "Separation from groundwater and bedrock", _each("separation", "parking arterial roof_subsurface other")
    ),
    "protective": Standard(
        "Protective area",
        (*_each("protective", "outstanding stream lake wetland susceptible_wetland channel"), "degraded_wetland_least"),
    ),
    "road_depth": Standard("100-year depth over a road", ("street_flow_depth", "crossing_flow_depth"), is_ceiling=True),
    "basement": Standard("Basement above groundwater", ("basement_separation",)),
    "freeboard": Standard("Height above the 100-year water", ("freeboard",)),
    "setback": Standard("Setback from stored water", ("building_setback",)),
}


def tightened(law: Law, values: Mapping[str, Decimal]) -> Law:
    figures = dict(law.figures)
    for key, value in values.items():
        for name in STANDARDS[key].tightens(value, law):
            section = f"{figures[name].section}, {law.cite('stricter_values')}"
            figures[name] = replace(figures[name], value=value, section=section)
    return replace(law, figures=figures)
