"""What the Village Board and the office have decided about enforcement."""

from collections.abc import Mapping
from datetime import date, datetime

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import ADMINISTRATOR, FIELD
from cases.formatting import dollars, long_date
from cases.law import law, local
from cases.models.appeal_limit import AppealLimit
from cases.settings_log import Subject, differences, record_change
from cases.timeline import true_date
from enforcement.models import CitationAuthority, DepositRate, LegalOffices

LONGEST_APPEAL_LIMIT = 365


@transaction.atomic
def set_offices(*, actor: User, now: datetime, **details: str | bool) -> None:
    ADMINISTRATOR.require(actor)
    offices = LegalOffices.load()
    found = differences({name: getattr(offices, name) for name in details}, details)
    for name, value in details.items():
        setattr(offices, name, value)
    if offices.court_name:
        require_text(offices.court_address, "A citation must say where the court is.", field="court_address")
    if offices.attorney_name:
        require_text(offices.attorney_address, "Enter the attorney's address.", field="attorney_address")
    offices.save()
    if found:
        record_change(Subject.ENFORCEMENT, "Court and attorney changed", found, actor=actor, now=now)


@transaction.atomic
def set_appeal_limit(days: int | None, *, actor: User, now: datetime) -> None:
    """Letters already issued keep the last day that they gave."""
    ADMINISTRATOR.require(actor)
    before = AppealLimit.objects.values_list("days", flat=True).first()
    if days is None:
        AppealLimit.objects.all().delete()
    elif 1 <= days <= LONGEST_APPEAL_LIMIT:
        AppealLimit.objects.update_or_create(pk=1, defaults={"days": days})
    else:
        raise Refused(f"Enter from 1 to {LONGEST_APPEAL_LIMIT} days, or leave it empty.", field="days")
    if found := differences({"days to appeal": before}, {"days to appeal": days}):
        record_change(Subject.ENFORCEMENT, "Time to appeal changed", found, actor=actor, now=now)


def set_deposits(cents: Mapping[str, int | None], *, effective_on: date, actor: User, now: datetime) -> None:
    ADMINISTRATOR.require(actor)
    if not set(cents) <= set(law().lists["prohibited_practices"]) or any((each or 0) < 0 for each in cents.values()):
        raise Refused("Each deposit is an amount of zero or more for one of the prohibited practices.")
    with transaction.atomic():
        before = DepositRate.schedule(effective_on)
        for practice, amount in cents.items():
            if (amount or 0) != before.get(practice, 0):
                DepositRate.objects.create(
                    practice=practice, cents=amount or 0, effective_on=effective_on, set_by=actor
                )
                title = law().lists["prohibited_practices"][practice].title
                change = (title, dollars(before.get(practice, 0)), dollars(amount or 0))
                summary = f"Cash deposit changed from {long_date(effective_on)}"
                record_change(Subject.ENFORCEMENT, summary, [change], actor=actor, now=now)


def authorize(
    officer: User, *, title: str, granted_in: str, on: date | None = None, actor: User, now: datetime
) -> CitationAuthority:
    ADMINISTRATOR.require(actor)
    if not officer.holds(*FIELD.staff):
        raise Refused(f"Choose {FIELD.described}.", field="officer")
    require_text(title, "Enter their title. It goes on citations.", field="title")
    require_text(granted_in, local("Name the Village Board's resolution or minutes."), field="granted_in")
    with transaction.atomic():
        User.objects.select_for_update().get(pk=officer.pk)
        if CitationAuthority.of(officer):
            raise Refused(f"{officer.name} is already authorized.", field="officer")
        record_change(Subject.ENFORCEMENT, f"{officer.name} may issue citations: {granted_in}", actor=actor, now=now)
        return CitationAuthority.objects.create(
            officer=officer, title=title, granted_in=granted_in, granted_on=true_date(on, now), recorded_by=actor
        )


@transaction.atomic
def end_authority(
    authority: CitationAuthority, *, revoked_in: str, on: date | None = None, actor: User, now: datetime
) -> None:
    ADMINISTRATOR.require(actor)
    require_text(revoked_in, local("Name the Village Board's resolution or minutes."), field="revoked_in")
    on = true_date(on, now, not_before=authority.granted_on)
    standing = CitationAuthority.objects.filter(pk=authority.pk, revoked_on=None)
    if not standing.update(revoked_on=on, revoked_in=revoked_in):
        raise Refused("This authority has already been revoked.")
    summary = f"{authority.officer.name} may no longer issue citations: {revoked_in}"
    record_change(Subject.ENFORCEMENT, summary, actor=actor, now=now)
