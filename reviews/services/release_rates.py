"""The release rates that the Board has approved for a watershed (195-10D(1)(b))."""

from datetime import datetime

from django.db import transaction

from accounts.models import Role, User
from accounts.refusals import Refused, require_text
from cases.access import Who
from cases.settings_log import Subject, record_change
from cases.timeline import true_date
from ordinance.design.rows import STORMS, key_of
from reviews.models.design import ReleaseRate

RATE_KEEPERS = Who("an administrator or reviewer", (Role.ADMINISTRATOR, Role.REVIEWER))

_HIGHEST_RATE = 100


def keep_rate(rate: ReleaseRate, *, actor: User, now: datetime) -> None:
    """Summaries already filed keep the answers that they were given."""
    RATE_KEEPERS.require(actor)
    require_text(rate.watershed, "Name the watershed.", field="watershed")
    true_date(rate.approved_on, now, field="approved_on")
    others = ReleaseRate.objects.exclude(pk=rate.pk).values_list("watershed", flat=True)
    if key_of(rate.watershed) in map(key_of, others):
        raise Refused("This watershed already has release rates. Edit those.", field="watershed")
    if not rate.by_storm:
        raise Refused("Enter a rate for at least one storm.", field=f"rate_{STORMS[-1]}")
    for years, cfs in rate.by_storm.items():
        if cfs > _HIGHEST_RATE:
            raise Refused(f"Enter a rate up to {_HIGHEST_RATE} cfs an acre.", field=f"rate_{years}")
    rates = [(f"{years}-year storm, cfs an acre", "", str(cfs)) for years, cfs in rate.by_storm.items()]
    with transaction.atomic():
        rate.save()
        record_change(Subject.RELEASE_RATES, f"Release rates set for {rate.watershed}", rates, actor=actor, now=now)


def remove_rate(rate: ReleaseRate, *, actor: User) -> None:
    RATE_KEEPERS.require(actor)
    with transaction.atomic():
        record_change(Subject.RELEASE_RATES, f"Release rates removed for {rate.watershed}", actor=actor)
        rate.delete()
