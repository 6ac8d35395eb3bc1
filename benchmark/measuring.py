import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from statistics import median
from time import perf_counter, process_time
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

MOST_GROWTH, MOST_SEARCH_GROWTH = 1.3, 2  # From a tenth of the cases to all of them.
_clock: Callable[[], float] = perf_counter


class Failed(Exception):
    """Something did not work, so timing it would mean nothing."""


@dataclass(frozen=True)
class Measurement:
    """Lower is better."""

    subject: str
    unit: str
    value: float
    limit: float | None = None  # None if it is only there to be read.


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def count_processor_time() -> None:
    """From now on, waiting is left out: for the disk, for a database server, and for a busy machine's other work."""
    global _clock
    _clock = process_time


def milliseconds(works: Mapping[Key, Callable[[], object]], *, rounds: int) -> dict[Key, float]:
    """The median of each, after one run to warm it. They take turns, so that a busy machine slows them all alike."""
    times = defaultdict(list)
    for _ in range(1 + rounds):
        for key, work in works.items():
            started = _clock()
            work()
            times[key].append(_clock() - started)
    return {key: median(taken[1:]) * 1000 for key, taken in times.items()}
