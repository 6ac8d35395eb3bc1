"""Times whole requests, middleware and compression included, against the baseline and against the smaller office."""

import gzip
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import count
from statistics import median
from typing import Any

from django.db import connection
from django.test import Client
from django.urls import reverse

from accounts.models import User
from benchmark.measuring import MOST_GROWTH, MOST_SEARCH_GROWTH, Failed, Measurement, milliseconds
from benchmark.sizes import Smaller
from benchmark.subjects import Page, baseline
from cases import clock
from cases.models import Case
from demo.people import user_for
from office import background
from office.today import own_tasks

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

    def post(self, user: User, path: str, **data: str) -> None:
        if (status := self._clients[user].post(path, data).status_code) != 302:
            raise Failed(f"{path} answered {status}, and should have saved")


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
        yield Measurement(page.name, "queries", made := counted())
        yield Measurement(page.name, "more queries", max(made - smaller.run(counted), 0), 0)
        most = MOST_SEARCH_GROWTH if page.is_search else MOST_GROWTH
        yield Measurement(page.name, "x growth", ms / took["smaller", page], most)


def measure_save(browsers: Browsers, case: Case, *, rounds: int) -> Iterator[Measurement]:
    """Putting off a reminder changes the standing each time, and leaves the case no larger."""
    user, today, days = user_for("clerk"), clock.today(), count(1)
    note = own_tasks.add_note(case, text="Benchmark", remind_on=today, actor=user, now=clock.now())
    path = reverse("clear_reminder", args=[case.reminders.get(note=note).pk])

    def save() -> None:
        browsers.post(user, path, again_on=(today + timedelta(days=next(days))).isoformat())

    took = milliseconds({"save": save, "baseline": partial(browsers.open, baseline())}, rounds=rounds)
    subject = "A save, its standing rewritten"
    yield Measurement(subject, "ms", took["save"])
    yield Measurement(subject, "x baseline", took["save"] / took["baseline"], 2)
    yield Measurement(subject, "queries", queries(save))


def measure_reports(reports: list[Page], browsers: Browsers) -> Iterator[Measurement]:
    """They have no target: each reads all the records of its period."""
    for page, ms in milliseconds({page: partial(browsers.open, page) for page in reports}, rounds=1).items():
        yield Measurement(page.name, "ms", ms)


def measure_sweep(smaller: Smaller, *, rounds: int) -> Iterator[Measurement]:
    """Both sizes have the same open cases."""

    def sweep() -> None:
        if background.sweep():
            raise Failed("The sweep failed on the scratch office.")

    took = milliseconds({"full": sweep, "smaller": partial(smaller.run, sweep)}, rounds=rounds)
    yield Measurement("Deadline sweep", "ms", took["full"])
    yield Measurement("Deadline sweep", "x growth", took["full"] / took["smaller"], MOST_GROWTH)
