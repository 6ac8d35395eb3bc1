"""How pages, lists and the API read standings. Nothing here writes."""

from collections.abc import Iterable
from datetime import datetime

from cases.models import Case
from office.standing.shapes import Standing
from office.standing.working_out import standing_of


def standing_for(case: Case, now: datetime) -> Standing:
    return standings_for([case.pk], now)[case.pk]


def standings_for(case_ids: Iterable[int], now: datetime) -> dict[int, Standing]:
    return {case.pk: standing_of(case, now) for case in Case.objects.filter(pk__in=list(case_ids))}
