"""Moves the demo's today forward, so that anyone can watch a deadline pass."""

from datetime import date, timedelta

from django.conf import settings
from django.db import transaction

from accounts.refusals import NotAllowed, Refused
from cases import clock
from cases.formatting import long_date
from cases.models import Office
from office import background
from office.mail import postman


def require_demo() -> None:
    if not settings.DEMO:
        raise NotAllowed("This works only in the demo.")


def move_today(to: date) -> None:
    require_demo()
    with transaction.atomic():
        office = Office.objects.select_for_update().get()
        today = clock.today()
        if to < today:
            raise Refused(f"It is already {long_date(today)} in the demo, and time only moves forward.", field="date")
        if to > (latest := _two_years_after(today)):
            raise Refused(f"Move up to two years at a time: to {long_date(latest)} at the latest.", field="date")
        Office.objects.update(demo_days_ahead=office.demo_days_ahead + (to - today).days)
    now = clock.now()
    background.sweep(now)
    postman.send_mail(now)


def _two_years_after(day: date) -> date:
    """Counted from the first of the month, because February 29 has no such anniversary."""
    return date(day.year + 2, day.month, 1) + timedelta(days=day.day - 1)
