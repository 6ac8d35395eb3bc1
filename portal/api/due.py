"""What the API says of the dates that are running."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from cases.access import places_of
from cases.models import Case
from office.standing import deadlines as running
from office.standing.tasks import Turn
from portal.api.shapes import DeadlineRecord


def deadlines(cases: QuerySet[Case], now: datetime, reader: User) -> list[DeadlineRecord]:
    """On their own cases, a reader is not told what someone outside owes, such as a pond's later owner."""
    own = set(places_of(reader).values_list("case", flat=True))
    return [
        DeadlineRecord(
            kind=each.kind,
            due_on=each.day,
            due_at=timezone.localtime(each.task.due_at) if each.task.due_at else None,
            overdue=each.task.is_overdue(now),
            case=each.case.number,
            what=each.what,
            path=each.task.path,
        )
        for each in running.deadlines(cases, now)
        if not each.task.stayed
        and (each.case.pk not in own or each.task.turn != Turn.OUTSIDE or each.task.kind.is_shared)
    ]
