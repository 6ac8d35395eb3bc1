"""Loads the scratch office and takes every measurement on it."""

import gc
from collections.abc import Callable, Iterator

from django.core.management import call_command
from django.db import connection

from benchmark import crowd, heavy, hydrology, letters, limits, memory, pages, plans, subjects, weight
from benchmark.loading import Loader
from benchmark.measuring import Failed, Measurement, count_processor_time, say
from benchmark.server import serving
from benchmark.sizes import Smaller
from cases.pdf.render import PdfUnavailable

# Each can be run alone, on an office with nothing in it, or after the others.
PARTS: dict[str, Callable[[], Iterator[Measurement]]] = {
    "limits": limits.measure,
    "jobs": heavy.measure,
}


def run(
    *, parts: list[str], cases: int, rounds: int, seconds: float, processor_time: bool = False
) -> Iterator[Measurement]:
    if processor_time:
        count_processor_time()
    if connection.introspection.table_names():
        raise Failed("The benchmark needs an empty database.")
    say("Making the tables")
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    if "pages" in parts:
        yield from _pages(cases, rounds, seconds)
    for name, measure in PARTS.items():
        if name in parts:
            yield from measure()


def _pages(cases: int, rounds: int, seconds: float) -> Iterator[Measurement]:
    try:
        loader = Loader(cases)
    except PdfUnavailable as error:
        raise Failed(error) from None
    visited = [*subjects.lists(), *subjects.records()]
    browsers, fullest = pages.Browsers(visited), subjects.fullest_case()
    loader.grow_to(cases // 10)
    smaller = Smaller.copy_of_this_one()
    loader.grow_to(cases)
    del loader
    gc.collect()
    gc.freeze()  # As the server does. It spares the baseline as much as the pages.

    say("Timing pages")
    yield from pages.measure(visited, browsers, smaller, rounds=rounds)
    yield from pages.measure_save(browsers, fullest, rounds=rounds)
    yield from pages.measure_reports(subjects.reports(), browsers)
    say("Timing the sweep")
    yield from pages.measure_sweep(smaller, rounds=min(rounds, 5))
    say("Timing letters")
    yield from letters.measure(rounds=rounds)
    yield from hydrology.measure()
    yield from plans.measure()
    say("Starting the server")
    with serving() as server:
        if memory.can_measure():
            yield from memory.measure(server, visited)
        else:
            say("Memory is measured only on Linux.")
        yield from weight.measure(server, visited)
        say(f"Fifty users read and write for {seconds:g} seconds")
        yield from crowd.measure(server, seconds=seconds)
        if memory.can_measure():
            yield Measurement("Memory, with those users", "MB", memory.peak_mb(server), memory.MOST_MB)
