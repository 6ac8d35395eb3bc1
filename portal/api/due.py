"""What the API says of the dates that are running."""

from datetime import date, datetime

from django.db.models import QuerySet
from django.utils import timezone

from cases import clock
from cases.models import Case
from portal.api.shapes import DeadlineRecord
from portal.today import deadlines as running


def deadlines(cases: QuerySet[Case], today: date) -> list[DeadlineRecord]:
    now = clock.now()
    return [
        DeadlineRecord(
            kind=each.kind,
            due_on=each.day,
            due_at=timezone.localtime(each.when) if isinstance(each.when, datetime) else None,
            overdue=each.when < (now if isinstance(each.when, datetime) else today),
            case=each.case.number,
            what=each.what,
            path=each.path,
        )
        for each in running.deadlines(cases, now)
        if not each.stayed
    ]
