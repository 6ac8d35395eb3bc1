"""What the office charges. A rate is never changed: a new one takes over from its date."""

from collections.abc import Mapping
from datetime import date

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused
from cases import fees
from cases.access import ADMINISTRATOR
from cases.models import ContributionRate, FeeRate
from cases.settings_log import Subject, differences, record_change
from cases.words import dollars, long_date

_FEE_PARTS = {"flat_cents": "Flat fee", "per_acre_cents": "Per acre", "per_hour_cents": "Per hour"}


@transaction.atomic
def set_fee(item: str, *, effective_on: date, actor: User, **cents: int) -> None:
    """`cents` are any of flat_cents, per_acre_cents and per_hour_cents."""
    ADMINISTRATOR.require(actor)
    if item not in FeeRate.Item.values:
        raise Refused("That is not an item of the fee schedule.")
    _require_not_negative(**cents)
    before = fees.rates_on(effective_on).get(item)
    rate = FeeRate.objects.create(item=item, effective_on=effective_on, set_by=actor, **cents)
    summary = f"Set a fee from {long_date(effective_on)}: {rate.get_item_display()}"
    record_change(Subject.FEES, summary, differences(_amounts(before), _amounts(rate)), actor=actor)


def _amounts(rate: FeeRate | None) -> dict[str, str]:
    return {label: dollars(getattr(rate, part)) for part, label in _FEE_PARTS.items()} if rate else {}


def set_fees(schedule: Mapping[str, Mapping[str, int]], *, effective_on: date, actor: User) -> None:
    """Adds a line for each item whose amounts differ from those in force on that day."""
    if not schedule:
        raise Refused("Enter at least one fee. If the office charges nothing, enter 0.")
    with transaction.atomic():
        in_force = fees.rates_on(effective_on)
        for item, cents in schedule.items():
            if item not in in_force or any(getattr(in_force[item], name) != value for name, value in cents.items()):
                set_fee(item, effective_on=effective_on, actor=actor, **cents)


@transaction.atomic
def set_contribution_rate(*, practice: str, unit: str, cents: int, effective_on: date, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    _require_not_negative(cents=cents)
    ContributionRate.objects.create(practice=practice, unit=unit, cents=cents, effective_on=effective_on, set_by=actor)
    summary = f"Set a contribution rate from {long_date(effective_on)}: {practice}, {dollars(cents)} per {unit}"
    record_change(Subject.FEES, summary, actor=actor)


def _require_not_negative(**amounts: int) -> None:
    for name, cents in amounts.items():
        if cents < 0:
            raise Refused("Enter an amount that is not negative.", field=name)
