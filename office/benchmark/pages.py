"""Times whole requests, middleware and compression included, against the baseline and against the smaller office."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

from django.db import connection
from django.test import Client

from accounts.models import User
from office import tasks
from office.benchmark.measuring import MOST_GROWTH, Failed, Measurement, milliseconds
from office.benchmark.sizes import Smaller
from office.benchmark.subjects import Page, baseline

_PAGES_BETWEEN_BASELINES = 4


class Browsers:
    """One for each user. Make them before the office is copied, so that both sizes know their sessions."""

    def __init__(self, pages: list[Page]) -> None:
        self._clients: dict[User | None, Client] = {}
        for user in {page.user for page in (*pages, baseline())}:
            self._clients[user] = Client(headers={"Accept-Encoding": "gzip"})
            if user:
                self._clients[user].force_login(user)

    def open(self, page: Page) -> None:
        response = self._clients[page.user].get(page.path)
        body = gzip.decompress(response.content) if response.has_header("Content-Encoding") else response.content
        check(page, response.status_code, body)


def check(page: Page, status: int, body: bytes) -> None:
    if status != 200 or page.shows.encode() not in body:
        raise Failed(f"{page.name} ({page.path}) answered {status}, and should have shown {page.shows}")


def queries(work: Callable[[], object]) -> int:
    made = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        made.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        work()
    return len(made)


def measure(pages: list[Page], browsers: Browsers, smaller: Smaller, *, rounds: int) -> Iterator[Measurement]:
    stock, works = baseline(), dict[tuple[str, Page], Callable[[], object]]()
    for place, page in enumerate(pages):
        if place % _PAGES_BETWEEN_BASELINES == 0:
            works["baseline", page] = partial(browsers.open, stock)
        works["full", page] = partial(browsers.open, page)
    # In a pass of their own, or each page would have just warmed the processor's caches for its smaller self.
    works |= {("smaller", page): partial(smaller.run, works["full", page]) for page in pages}
    took = milliseconds(works, rounds=rounds)
    base = median(ms for (kind, _), ms in took.items() if kind == "baseline")
    yield Measurement(stock.name, "ms", base)
    for page in pages:
        ms, counted = took["full", page], partial(queries, works["full", page])
        yield Measurement(page.name, "ms", ms)
        yield Measurement(page.name, "x baseline", ms / base, page.times_baseline)
        yield Measurement(page.name, "queries", max(counted(), smaller.run(counted)), page.queries)
        yield Measurement(page.name, "x growth", ms / took["smaller", page], None if page.is_search else MOST_GROWTH)


def measure_reports(reports: list[Page], browsers: Browsers) -> Iterator[Measurement]:
    """They have no target: each reads all the records of its period."""
    for page, ms in milliseconds({page: partial(browsers.open, page) for page in reports}, rounds=1).items():
        yield Measurement(page.name, "ms", ms)


def measure_sweep(smaller: Smaller, *, rounds: int) -> Iterator[Measurement]:
    """Both sizes have the same open cases."""

    def sweep() -> None:
        if tasks.sweep():
            raise Failed("The sweep failed on the scratch office.")

    took = milliseconds({"full": sweep, "smaller": partial(smaller.run, sweep)}, rounds=rounds)
    yield Measurement("Deadline sweep", "ms", took["full"])
    yield Measurement("Deadline sweep", "x growth", took["full"] / took["smaller"], MOST_GROWTH)
