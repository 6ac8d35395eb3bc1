"""What an application is charged: its fee and review time (195-7E)."""

from datetime import date, datetime
from decimal import Decimal

from django.db.models import Sum

from accounts.models import User
from accounts.refusals import Refused
from cases import fees
from cases.access import REVIEWER
from cases.formatting import count, dollars
from cases.models import AccountEntry
from cases.services.fees import account
from cases.timeline import record, true_date
from reviews.assessment import assess
from reviews.models import Application
from reviews.services.guards import acting_on

CHARGE = AccountEntry.Kind.CHARGE
MOST_HOURS = 200  # In one entry.


def quote_for(application: Application) -> fees.Quote:
    """By the schedule in force on the day of first receipt."""
    assert application.received_on
    return application.legal_kind.fee(assess(application).scope, application.received_on)


def fee_of(application: Application) -> str | None:
    """What stands charged for it, apart from review time. None if nothing does."""
    cents = application.fee_entries.filter(reversal=None).aggregate(cents=Sum("cents"))["cents"]
    return dollars(cents) if cents else None


def assess_fee(application: Application, now: datetime) -> bool:
    """Charges the fee, afresh if the facts behind it have changed, and says whether they had. Call inside the lock."""
    quote, changed = quote_for(application), False
    if quote.exempt:
        for charged in application.review_time.filter(entry__reversal=None):
            if charged.entry:
                account.undo(charged.entry, "the work is publicly funded", actor=None, now=now)
                changed = True
    lines = [list(line) for line in quote.lines]
    if lines == application.fee_lines:
        return changed
    for entry in application.fee_entries.filter(reversal=None):
        account.undo(entry, "the fee was worked out again", actor=None, now=now)
    for description, cents in quote.lines:
        application.fee_entries.add(account.post(application.case, CHARGE, cents, description, actor=None, now=now))
    application.fee_lines = lines
    application.save()
    return True


def log_time(
    application: Application,
    *,
    hours: Decimal,
    work: str,
    on: date | None = None,
    reviewer: User | None = None,
    actor: User,
    now: datetime,
) -> None:
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        if application.submission is None:
            raise Refused("This application has not been filed.")
        if not 0 < (hours := round(hours, 2)) <= MOST_HOURS:
            raise Refused(f"Enter more than zero, and no more than {MOST_HOURS} hours at a time.", field="hours")
        on, rate = true_date(on, now, not_before=application.received_on), quote_for(application).per_hour_cents
        spent, entry = count(hours, "hour"), None
        if rate:
            description = f"Review time, {spent} at {dollars(rate)}: {work}"
            entry = account.post(
                application.case, CHARGE, fees.times(rate, hours), description, actor=actor, now=now, on=on
            )
            account.tell(entry, actor=actor, now=now)
        else:
            record(
                application.case,
                "review_time",
                f"{spent} logged, not charged",
                detail=work,
                actor=actor,
                now=now,
                on=on,
            )
        application.review_time.create(hours=hours, work=work, worked_on=on, reviewer=reviewer or actor, entry=entry)
