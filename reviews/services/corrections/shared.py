"""What the corrections of an application have in common. Call inside the case's lock."""

from datetime import datetime
from typing import Any

from django.db.models import Model, QuerySet

from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Letter
from reviews.models import Application
from reviews.services import periods


def overwrite(row: Model, **values: Any) -> None:
    """For a row that is otherwise permanent. The caller records the old values."""
    QuerySet(type(row)).filter(pk=row.pk).update(**values)
    for name, value in values.items():
        setattr(row, name, value)


def letters_about(row: Model, *kinds: str) -> list[Letter]:
    return list(Letter.objects.about(row).filter(kind__in=kinds, canceled=False))


def recount(application: Application, *, confirmed: bool, now: datetime) -> str:
    """Lays the clock out again from the corrected dates, and says where that leaves it."""
    periods.follow_requests(application)
    periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
    if application.state == Application.State.WAITING:
        return "The review is on hold until our request for information is answered."
    due = long_date(application.clock.due_on)
    return (
        f"The review period ended on {due}."
        if application.clock.due_on < day_of(now)
        else f"The due date for our answer is {due}."
    )
