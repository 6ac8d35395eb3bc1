"""The second opinion on a large subdivision: four storms over ten sub-basins and three ponds."""

from collections.abc import Iterator

from benchmark.measuring import Measurement, milliseconds
from cases.law import law
from ordinance.design.opinion import second_opinion
from ordinance.design.summary import Summary

_PONDS = {"Upper pond": "Lower pond", "Lower pond": "Creek", "East pond": "Creek"}


def subdivision() -> Summary:
    places = [*_PONDS, "Creek"]
    return Summary.model_validate(
        {
            "basins": [
                {
                    "name": f"Basin {number + 1}",
                    "period": "after",
                    "drains_to": places[number % len(places)],
                    "acres": 3 + number,
                    "curve_number": 72 + 2 * number,
                    "tc_minutes": 10 + 5 * number,
                }
                for number in range(10)
            ],
            "ponds": [{"name": name, "drains_to": to} for name, to in _PONDS.items()],
            "stages": [
                {"pond": name, "elevation_ft": 900 + feet, "storage_cu_ft": 40_000 * feet + 2_000 * feet**2}
                for name in _PONDS
                for feet in range(9)
            ],
            "outlets": [
                {"pond": name, **outlet}
                for name in _PONDS
                for outlet in (
                    {"kind": "orifice", "elevation_ft": 900, "diameter_in": 12},
                    {"kind": "broad_weir", "elevation_ft": 904, "length_ft": 12},
                )
            ],
        }
    )


def measure() -> Iterator[Measurement]:
    summary = subdivision()
    took = milliseconds({"opinion": lambda: second_opinion(summary, law())}, rounds=9)
    yield Measurement("Second opinion", "ms", took["opinion"], limit=100)
