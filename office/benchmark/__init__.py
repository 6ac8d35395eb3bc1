"""How long the work that people wait for takes. To add a measurement, write a function like those in `MEASURES`."""

from collections.abc import Callable, Iterable

from office.benchmark import hydrology
from office.benchmark.measuring import Measurement

MEASURES: list[Callable[[], Iterable[Measurement]]] = [hydrology.measure]


def run() -> list[Measurement]:
    return [measurement for measure in MEASURES for measurement in measure()]
