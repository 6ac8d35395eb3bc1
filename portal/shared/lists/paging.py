"""Pages of a list that is too long to count each time. Only the keys of the rows just ahead are read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from cases.formatting import count
from portal.shared.parameters import whole_number

PAGE_SIZE = 50
COUNTED_AHEAD = 1000
FEW = 2000  # Up to this many rows are found first and then sorted. More are met sooner by walking the list.


@dataclass(frozen=True)
class Paged:
    object_list: Sequence[Any]
    number: int
    counted: int
    goes_on: bool = False  # There are more rows than were counted.

    def __iter__(self) -> Any:
        return iter(self.object_list)

    def __len__(self) -> int:
        return len(self.object_list)

    @property
    def last_number(self) -> int | None:
        return None if self.goes_on else _pages(self.counted)

    @property
    def has_previous(self) -> bool:
        return self.number > 1

    @property
    def has_next(self) -> bool:
        return self.goes_on or self.number < _pages(self.counted)

    def total(self, noun: str) -> str:
        return f"{'More than ' * self.goes_on}{count(self.counted, noun)}"


def page_of(request: HttpRequest, runs: Iterable[QuerySet[Any]], *, shown: QuerySet[Any]) -> Paged:
    """The list is the `runs` one after another. The page's rows are then read from `shown`, by key."""
    counted = _start(request) + COUNTED_AHEAD
    keys = keys_of(runs, limit=counted + 1)
    paged = page_among(request, keys[:counted])
    return replace(paged, object_list=with_keys(shown, paged.object_list), goes_on=len(keys) > counted)


def page_among(request: HttpRequest, rows: Sequence[Any] | QuerySet[Any]) -> Paged:
    """For rows already in hand, or few enough to count. A page past the end gives the last."""
    counted = rows.count() if isinstance(rows, QuerySet) else len(rows)
    number = min(_start(request) // PAGE_SIZE + 1, _pages(counted))
    return Paged(list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]), number, counted)


def keys_of(runs: Iterable[QuerySet[Any]], *, limit: int) -> list[int]:
    keys: list[int] = []
    for run in runs:
        keys += run.values_list("pk", flat=True)[: limit - len(keys)]
        if len(keys) == limit:
            break
    return keys


def with_keys(rows: QuerySet[Any], keys: Sequence[int]) -> list[Any]:
    """In the order of the keys."""
    found = {row.pk: row for row in rows.filter(pk__in=keys).order_by()}
    return [found[key] for key in keys if key in found]


def _start(request: HttpRequest) -> int:
    """How many rows come before the page that was asked for."""
    return ((whole_number(request.GET.get("page", ""), digits=9) or 1) - 1) * PAGE_SIZE


def _pages(rows: int) -> int:
    return max(ceil(rows / PAGE_SIZE), 1)
