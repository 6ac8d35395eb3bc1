from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import perf_counter


@dataclass(frozen=True)
class Measurement:
    """Lower is better. The name ends with the unit."""

    name: str
    value: float
    limit: float


def milliseconds(work: Callable[[], object], *, runs: int = 9) -> float:
    """The median, after one run that loads and caches what the work needs."""
    work()
    times = []
    for _ in range(runs):
        started = perf_counter()
        work()
        times.append(perf_counter() - started)
    return round(median(times) * 1000, 1)
