"""The day's tidying."""

from datetime import datetime, timedelta

from django.apps import apps
from django.utils import timezone

from office.models import JobRun
from office.tidying import scratch, uploads

_EVERY = timedelta(days=1)
SENT_FORMS_KEPT = timedelta(days=90)


def is_due() -> bool:
    return not JobRun.objects.filter(name="tidying", finished_at__gt=timezone.now() - _EVERY).exists()


def tidy(now: datetime) -> None:
    """Noted first, so that a fault is met again tomorrow and not every minute."""
    JobRun.objects.update_or_create(name="tidying", defaults={"finished_at": timezone.now()})
    scratch.clear_incoming()
    scratch.clear_half_stored()
    apps.get_model("portal.SentForm").objects.filter(sent_at__lt=timezone.now() - SENT_FORMS_KEPT).delete()
    uploads.clear_unattached(now)
