"""What the API says of the dates that are running."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from cases.models import Case
from office.standing import deadlines as running
from portal.api.shapes import DeadlineRecord


def deadlines(cases: QuerySet[Case], now: datetime) -> list[DeadlineRecord]:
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
    ]
