"""What the office charges. A rate is never changed: a new one takes over from its date."""

from collections.abc import Mapping
from datetime import date

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused
from cases import clock, fees
from cases.access import ADMINISTRATOR
from cases.formatting import dollars, long_date
from cases.models import ContributionRate, FeeRate
from cases.models.money import fee_items
from cases.settings_log import Subject, differences, record_change

_FEE_PARTS = {"flat_cents": "Flat fee", "per_acre_cents": "Per acre", "per_hour_cents": "Per hour"}


@transaction.atomic
def set_fee(item: str, *, effective_on: date, actor: User, **cents: int) -> None:
    """`cents` are any of flat_cents, per_acre_cents and per_hour_cents."""
    ADMINISTRATOR.require(actor)
    if item not in dict(fee_items()):
        raise Refused("That is not an item of the fee schedule.")
    _require_not_negative(**cents)
    before = fees.rates_on(effective_on).get(item)
    rate = FeeRate.objects.create(item=item, effective_on=effective_on, set_by=actor, **cents)
    summary = f"Set a fee from {long_date(effective_on)}: {rate.get_item_display()}"
    record_change(Subject.FEES, summary, differences(_amounts(before), _amounts(rate)), actor=actor)


def _amounts(rate: FeeRate | None) -> dict[str, str]:
    return {label: dollars(getattr(rate, part)) for part, label in _FEE_PARTS.items()} if rate else {}


def set_fees(changes: Mapping[str, Mapping[str, int]], *, effective_on: date, actor: User) -> None:
    """Changes only the amounts that are given, by item. Every other stays as published, on every day."""
    if not changes:
        raise Refused("Enter at least one fee that is new or changed. If the office charges nothing, enter 0.")
    with transaction.atomic():
        for item, cents in changes.items():
            _change_fee(item, dict(cents), effective_on, actor)


def _change_fee(item: str, changes: dict[str, int], since: date, actor: User) -> None:
    """A change holds through today, and after that until a coming line changes the same amount."""
    before, today = fees.rates_on(since).get(item), clock.today()
    later = {each.effective_on: each for each in FeeRate.objects.filter(item=item, effective_on__gt=since)}
    for day, line in {since: before, **later}.items():
        was = _cents(line)
        if day > today:
            changes = {part: cents for part, cents in changes.items() if was[part] == _cents(before)[part]}
        if not line or {**was, **changes} != was:
            set_fee(item, effective_on=day, actor=actor, **{**was, **changes})
        before = line


def _cents(rate: FeeRate | None) -> dict[str, int]:
    return {part: getattr(rate, part, 0) for part in _FEE_PARTS}


def coming_changes(today: date) -> dict[date, list[FeeRate]]:
    """By day, the published lines that will change a fee."""
    found, in_force = {}, fees.rates_on(today)
    for day in FeeRate.objects.filter(effective_on__gt=today).dates("effective_on", "day"):
        before, in_force = in_force, fees.rates_on(day)
        if rates := [each for item, each in in_force.items() if _amounts(each) != _amounts(before.get(item))]:
            found[day] = rates
    return found


@transaction.atomic
def set_contribution_rate(*, practice: str, unit: str, cents: int, effective_on: date, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    _require_not_negative(cents=cents)
    # A back-dated rate must also take the place of any that has begun since.
    since = ContributionRate.objects.filter(
        practice__iexact=practice, effective_on__range=(effective_on, clock.today())
    )
    for day in sorted({effective_on, *since.values_list("effective_on", flat=True)}):
        ContributionRate.objects.create(practice=practice, unit=unit, cents=cents, effective_on=day, set_by=actor)
    summary = f"Set a contribution rate from {long_date(effective_on)}: {practice}, {dollars(cents)} per {unit}"
    record_change(Subject.FEES, summary, actor=actor)


def _require_not_negative(**amounts: int) -> None:
    for name, cents in amounts.items():
        if cents < 0:
            raise Refused("Enter an amount that is not negative.", field=name)
