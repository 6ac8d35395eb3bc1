"""What an application is charged: its fee, review time and any contribution (195-7E, 195-10E(4))."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused
from cases import fees
from cases.access import REVIEWER
from cases.models import AccountEntry, Letter
from cases.services import account
from cases.timeline import record, true_date
from cases.words import count, dollars
from ordinance.law import figure_text
from ordinance.review import Kind
from reviews.assessment import assess
from reviews.models import Application, Contribution
from reviews.services.acting import acting_on

CHARGE = AccountEntry.Kind.CHARGE
MOST_HOURS = 999  # In one entry.


def quote_for(application: Application) -> fees.Quote:
    """By the schedule in force on the day of first receipt."""
    assert application.received_on
    return fees.quote(assess(application).scope, application.received_on)


def assess_fee(application: Application, now: datetime) -> None:
    """Charges the fee, and charges it afresh if the facts behind it have changed. Call inside the case's lock."""
    quote = quote_for(application)
    if quote.exempt:
        for charged in application.review_time.filter(entry__reversal=None):
            if charged.entry:
                account.undo(charged.entry, "the work is publicly funded", actor=None, now=now)
    lines = [list(line) for line in quote.lines]
    if lines == application.fee_lines:
        return
    for entry in application.fee_entries.filter(reversal=None):
        account.undo(entry, "the fee was worked out again", actor=None, now=now)
    for description, cents in quote.lines:
        application.fee_entries.add(account.post(application.case, CHARGE, cents, description, actor=None, now=now))
    application.fee_lines = lines
    application.save()


def log_time(
    application: Application, *, hours: Decimal, work: str, on: date | None = None, actor: User, now: datetime
) -> None:
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        if application.submission is None:
            raise Refused("This application has not been filed.")
        if not 0 < hours <= MOST_HOURS:
            raise Refused(f"Enter more than zero hours, and no more than {MOST_HOURS}.", field="hours")
        on, rate = true_date(on, now, not_before=application.received_on), quote_for(application).per_hour_cents
        spent, entry = count(hours, "hour"), None
        if rate:
            description = f"Review time, {spent} at {dollars(rate)}: {work}"
            entry = account.post(
                application.case, CHARGE, fees.times(rate, hours), description, actor=actor, now=now, on=on
            )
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
        application.review_time.create(hours=hours, work=work, worked_on=on, reviewer=actor, entry=entry)


def price_contribution(quantities: Mapping[int, Decimal], today: date) -> list[tuple[str, int]]:
    """Prices quantities of the schedule's practices, keyed by the rate's id."""
    return [
        (
            f"{rate.practice}: {figure_text(quantities[rate.pk])} at {dollars(rate.cents)} per {rate.unit}",
            fees.times(rate.cents, quantities[rate.pk]),
        )
        for rate in fees.contribution_rates_on(today)
        if quantities.get(rate.pk)
    ]


def check_contribution(application: Application, watershed: str, lines: Sequence[tuple[str, int]]) -> None:
    if lines and application.case.publicly_funded:
        raise Refused("Publicly funded work pays no contribution.")
    if any(cents <= 0 for _, cents in lines):
        raise Refused("Each part of a contribution must be more than zero.")
    if lines and not watershed.strip():
        raise Refused("Name the watershed where the money will be spent.", field="watershed")


def post_contribution(
    application: Application, watershed: str, lines: Sequence[tuple[str, int]], *, actor: User | None, now: datetime
) -> None:
    for description, cents in lines:
        what = f"Contribution in place of on-site practices ({watershed}). {description}"
        entry = account.post(application.case, CHARGE, cents, what, actor=actor, now=now)
        application.contributions.create(watershed=watershed, entry=entry)


def undo_contributions(application: Application, reason: str, *, actor: User, now: datetime) -> None:
    for contribution in application.contributions.filter(entry__reversal=None):
        account.undo(contribution.entry, reason, actor=actor, now=now)


def standing_contributions() -> QuerySet[Contribution]:
    return Contribution.objects.filter(entry__reversal=None).order_by("pk")


def contributions_by_watershed() -> dict[str, int]:
    """Cents charged and not reversed. A watershed is typed by hand, so capitals and spacing do not divide it."""
    names: dict[str, str] = {}
    totals: dict[str, int] = {}
    for typed, cents in standing_contributions().values_list("watershed", "entry__cents"):
        tidy = " ".join(typed.split())
        name = names.setdefault(tidy.casefold(), tidy)
        totals[name] = totals.get(name, 0) + cents
    return dict(sorted(totals.items()))


def add_contribution(
    application: Application, *, watershed: str, lines: Sequence[tuple[str, int]], actor: User, now: datetime
) -> Letter:
    """For an exemption already granted, as when it was approved by law. Sends the invoice."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        granted = (Application.State.APPROVED, Application.State.DEEMED_APPROVED)
        if application.kind != Kind.TECHNICAL_EXEMPTION or application.state not in granted:
            raise Refused("A contribution is owed only on a technical exemption that has been granted.")
        if not lines:
            raise Refused("Enter a quantity for at least one practice.")
        check_contribution(application, watershed, lines)
        post_contribution(application, watershed, lines, actor=actor, now=now)
        return account.send_invoice(application.case, actor=actor, now=now)
