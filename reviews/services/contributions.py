"""What an exempt site pays toward practices elsewhere (195-10E(4))."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused, ask_once
from cases import fees
from cases.access import REVIEWER
from cases.formatting import dollars
from cases.models import AccountEntry, Letter
from cases.services.fees import account
from ordinance.law import figure_text
from ordinance.review import Kind
from reviews.models import Application, Contribution
from reviews.services.guards import acting_on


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
        entry = account.post(application.case, AccountEntry.Kind.CHARGE, cents, what, actor=actor, now=now)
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
    application: Application,
    *,
    watershed: str,
    lines: Sequence[tuple[str, int]],
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    """For an exemption already granted, as when it was approved by law. Sends the invoice."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        granted = (Application.State.APPROVED, Application.State.DEEMED_APPROVED)
        if application.kind != Kind.TECHNICAL_EXEMPTION or application.state not in granted:
            raise Refused("A contribution is owed only on a technical exemption that has been granted.")
        if not lines:
            raise Refused("Enter a quantity for at least one practice.")
        check_contribution(application, watershed, lines)
        if charged := sum(
            standing_contributions().filter(application=application).values_list("entry__cents", flat=True)
        ):
            ask_once(
                f"A contribution of {dollars(charged)} is already charged. This would be added to it.",
                confirmed=confirmed,
            )
        post_contribution(application, watershed, lines, actor=actor, now=now)
        return account.send_invoice(application.case, actor=actor, now=now)
