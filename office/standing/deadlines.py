"""Every date that is still running, whoever must meet it. The calendar feed and the API read these."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import QuerySet

from cases.models import Case
from office.standing.reading import Lists
from office.standing.tables import StoredTask
from office.standing.tasks import KINDS, DeadlineKind, Task

SITE_INSPECTIONS = frozenset({DeadlineKind.WEEKLY_INSPECTION, DeadlineKind.RAIN_INSPECTION})


@dataclass(frozen=True)
class Dated:
    kind: DeadlineKind
    day: date
    case: Case
    task: Task

    @property
    def when(self) -> date | datetime:
        return self.task.due_at or self.day

    @property
    def what(self) -> str:
        return self.task.listed_as or self.task.text


def deadlines(
    cases: QuerySet[Case], now: datetime, kinds: Collection[DeadlineKind] = tuple(DeadlineKind)
) -> list[Dated]:
    """Soonest first."""
    lists = Lists(now)
    stored = StoredTask.objects.filter(key__in=[key for key, kind in KINDS.items() if kind.deadline in kinds])
    with_dates = {*cases.filter(pk__in=stored.values("case")), *cases.filter(pk__in=lists.afresh)}
    standings = lists.standings(case.pk for case in with_dates)
    found = [
        Dated(task.kind.deadline, task.due_on, case, task)
        for case in with_dates
        for task in standings[case.pk].tasks
        if task.due_on and task.kind.deadline and task.kind.deadline in kinds
    ]
    return sorted(found, key=lambda each: (each.day, each.case.number, each.kind, each.what))
