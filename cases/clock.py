"""Business time. The demo can move it forward; sign-ins, leases and links use `django.utils.timezone.now`."""

from datetime import date, datetime, timedelta

from django.conf import settings
from django.utils import timezone

from cases.models import Office


def now() -> datetime:
    moment = timezone.localtime()
    return moment + timedelta(days=Office.load().demo_days_ahead) if settings.DEMO else moment


def day_of(moment: datetime) -> date:
    """The date in the office, which late in the evening is not the date in UTC."""
    return timezone.localdate(moment)


def today() -> date:
    return day_of(now())
