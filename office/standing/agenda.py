"""One member of staff's lists of tasks, a row to a case. Today and the morning digest both show these."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from django.db.models import Count, Min, Q, QuerySet

from accounts.models import Role, User
from cases.access import places_of
from cases.models import Case
from office.standing.facts import Time
from office.standing.placing import Place, Placed, placed
from office.standing.reading import Lists
from office.standing.shapes import Standing
from office.standing.tables import StoredTask
from office.standing.tasks import KINDS, Task
from office.standing.working_out import loose_tasks


class Which(StrEnum):
    MINE = "mine"
    WAITING = "waiting"
    COMING = "coming"
    EVERYONE = "everyone"


_PLACES = {
    Which.MINE: [Place.NOW],
    Which.WAITING: [Place.WAITING],
    Which.COMING: [Place.COMING],
    Which.EVERYONE: [Place.NOW, Place.WAITING, Place.COMING],
}


@dataclass(frozen=True)
class Row:
    title: str
    tasks: list[Placed]  # The most urgent first.
    case: Case | None = None

    @property
    def order(self) -> tuple[int, int]:
        return self.tasks[0].order, self.case.pk if self.case else 0


class Agenda:
    def __init__(self, user: User, now: datetime) -> None:
        self.user, self._time, self._lists = user, Time(now), Lists(now)
        self._own_cases = set(places_of(user).values_list("case", flat=True))
        staff = list(User.objects.holding(*Role))
        self.staff = {each.pk: each.name for each in staff}
        # What was given to someone who has since left is anyone's again.
        self._colleagues = self.staff.keys() - {user.pk}
        # What needs a role that nobody has is on every list, so that someone sees it.
        filled, own = {role for each in staff for role in each.roles}, set(user.roles)
        self._kinds = {
            key for key, kind in KINDS.items() if filled.isdisjoint(kind.roles) or own.intersection(kind.roles)
        }

    def is_mine(self, task: Task) -> bool:
        return task.assignee == self.user.pk or (task.key in self._kinds and task.assignee not in self._colleagues)

    def counts(self) -> dict[Which, int]:
        """Of rows."""
        return {which: self._stored_counts[which] + len(self._unstored(which)) for which in Which}

    def rows(self, which: Which, most: int) -> list[Row]:
        """However many they are, no legal deadline that is close is left out."""
        unstored = self._unstored(which)
        if Place.NOW in _PLACES[which]:
            most = max(most, self._stored_counts["close"] + sum(row.tasks[0].for_all for row in unstored))
        by_case = self._stored.filter(self._on_list(which)).values("case").annotate(first=Min("order"))
        chosen = [each["case"] for each in by_case.order_by("first", "case")[:most]]
        rows = self._narrowed(self._rows_of(self._lists.standings(chosen)), which)
        return sorted([*rows, *unstored], key=lambda row: row.order)[:most]

    # These two say the same thing: of a stored task, and of one that was just worked out.

    def _on_list(self, which: Which) -> Q:
        mine = Q(assignee=self.user.pk) | (Q(key__in=self._kinds) & ~Q(assignee__in=self._colleagues))
        return Q(place__in=_PLACES[which]) & (Q() if which == Which.EVERYONE else mine | Q(for_all=True))

    def _is_on_list(self, each: Placed, which: Which) -> bool:
        return each.place in _PLACES[which] and (which == Which.EVERYONE or self.is_mine(each.task) or each.for_all)

    @cached_property
    def _stored(self) -> QuerySet[StoredTask]:
        listed = StoredTask.objects.filter(place__in=_PLACES[Which.EVERYONE])
        return listed.exclude(case__in=self._own_cases | self._lists.afresh.keys())

    @cached_property
    def _stored_counts(self) -> dict[str, int]:
        filters = {**{which.value: self._on_list(which) for which in Which}, "close": Q(for_all=True)}
        return self._stored.aggregate(**{name: Count("case", distinct=True, filter=q) for name, q in filters.items()})

    @cached_property
    def _worked_out(self) -> list[Row]:
        loose = [Row(each.title, [placed(each.task, self._time)]) for each in loose_tasks(self._time.now)]
        afresh = {pk: each for pk, each in self._lists.afresh.items() if pk not in self._own_cases and each.tasks}
        return [*loose, *self._rows_of(afresh)]

    def _unstored(self, which: Which) -> list[Row]:
        return self._narrowed(self._worked_out, which)

    def _rows_of(self, standings: dict[int, Standing]) -> list[Row]:
        return [
            Row(case.name, [placed(each, self._time) for each in standings[pk].for_staff().tasks], case)
            for pk, case in Case.objects.only("number", "title").in_bulk(standings).items()
        ]

    def _narrowed(self, rows: Iterable[Row], which: Which) -> list[Row]:
        return [
            Row(row.title, sorted(tasks, key=lambda each: (each.order, not self.is_mine(each.task))), row.case)
            for row in rows
            if (tasks := [each for each in row.tasks if self._is_on_list(each, which)])
        ]
