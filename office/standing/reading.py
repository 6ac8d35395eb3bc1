"""How pages, lists and the API read standings. A stale one is worked out afresh, and nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import models

from cases.models import Case
from office.standing import storing
from office.standing.shapes import Item, Standing
from office.standing.tables import StoredStanding
from office.standing.working_out import standing_of
from permits.models import Permit
from reviews.models import Application


def standing_for(case: Case, now: datetime) -> Standing:
    return standings_for([case.pk], now)[case.pk]


def standings_for(case_ids: Iterable[int], now: datetime) -> dict[int, Standing]:
    wanted = set(case_ids)
    found = {
        pk: storing.CONTENT.validate_json(row.content)
        for pk, row in StoredStanding.objects.in_bulk(wanted).items()
        if storing.is_current(row, now)
    }
    return found | {pk: standing_of(case, now) for pk, case in Case.objects.in_bulk(wanted - found.keys()).items()}


class Lists:
    """For one page that filters or sorts filed cases by their standing.

    Each column is an expression for `alias`, `annotate` or `order_by`. It is the plain, indexed column unless some
    rows are stale, and then has their fresh values laid over it.
    """

    def __init__(self, now: datetime) -> None:
        self.now = now

    @cached_property
    def afresh(self) -> dict[int, Standing]:
        """Those whose stored rows must not be believed."""
        cases = Case.objects.in_bulk(set(storing.stale_keys(self.now))).values()
        return {case.pk: standing_of(case, self.now) for case in cases if case.opened_on}

    def standings(self, case_ids: Iterable[int]) -> dict[int, Standing]:
        wanted = set(case_ids)
        known = {pk: self.afresh[pk] for pk in wanted & self.afresh.keys()}
        return known | standings_for(wanted - known.keys(), self.now)

    def suspected(self) -> dict[int, Standing]:
        """Those with a possible violation on their site. All are busy, which has an index."""
        stored = StoredStanding.objects.filter(is_busy=True, is_suspected=True).values_list("pk", flat=True)
        return {pk: each for pk, each in self.standings([*stored, *self.afresh]).items() if each.suspicions}

    def of_case(self, column: str, via: str = "") -> Any:
        """`status` or `rank`. `via` leads to the case from another table, such as "permit__case"."""
        return _laid_over(column, via, {pk: storing.columns_of_case(each) for pk, each in self.afresh.items()})

    def of_permit(self, column: str, via: str = "") -> Any:
        """`state`, `status`, `rank` or `may_work`."""
        return _laid_over(column, via, self._items(Permit, storing.columns_of_permit))

    def of_application(self, column: str, via: str = "") -> Any:
        """`state` or `status`."""
        return _laid_over(column, via, self._items(Application, storing.columns_of_application))

    def _items(self, model: type[models.Model], columns: Callable[[Item], dict[str, Any]]) -> dict[int, dict[str, Any]]:
        return {pk: columns(item) for each in self.afresh.values() for pk, item in each.items_of(model).items()}


def _laid_over(column: str, via: str, fresh: Mapping[int, Mapping[str, Any]]) -> Any:
    prefix, by_value = f"{via}__" if via else "", defaultdict(list)
    stored = models.F(f"{prefix}stored_standing__{column}")
    for pk, columns in fresh.items():
        by_value[columns[column]].append(pk)
    if not by_value:
        return stored
    whens = [models.When(**{f"{prefix}pk__in": pks}, then=models.Value(value)) for value, pks in by_value.items()]
    kind: Any = {"rank": models.IntegerField, "may_work": models.BooleanField}.get(column, models.CharField)
    return models.Case(*whens, default=stored, output_field=kind())
