"""What the published schedule charges (195-7E, 195-10E(4))."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from cases.formatting import count, dollars
from cases.models import ContributionRate, FeeRate
from cases.models.money import fee_items
from ordinance.law import SQ_FT_PER_ACRE
from ordinance.project import Project


def times(cents: int, quantity: Decimal) -> int:
    return int((cents * quantity).quantize(Decimal(1), ROUND_HALF_UP))


def rates_on(day: date) -> dict[str, FeeRate]:
    latest = {rate.item: rate for rate in FeeRate.objects.filter(effective_on__lte=day)}
    return {item: latest[item] for item, _ in fee_items() if item in latest}


def contribution_rates_on(day: date) -> list[ContributionRate]:
    latest = {rate.practice.casefold(): rate for rate in ContributionRate.objects.filter(effective_on__lte=day)}
    return [rate for _, rate in sorted(latest.items()) if rate.cents]


@dataclass(frozen=True)
class Quote:
    lines: list[tuple[str, int]]
    per_hour_cents: int = 0
    published: bool = True
    exempt: bool = False

    @property
    def cents(self) -> int:
        return sum(cents for _, cents in self.lines)

    def __str__(self) -> str:
        if self.exempt:
            return "No fee: the work is publicly funded"
        if not self.published:
            return "Not published yet. The office will tell you."
        review_time = f"review time at {dollars(self.per_hour_cents)} an hour"
        if self.cents and self.per_hour_cents:
            return f"{dollars(self.cents)}, plus {review_time}"
        return review_time.capitalize() if self.per_hour_cents else dollars(self.cents) if self.cents else "No fee"


def quote(items: Sequence[str], project: Project, day: date) -> Quote:
    if project.publicly_funded:
        return Quote([], exempt=True)
    if not items:
        return Quote([])  # The ordinance names no fee for it.
    schedule = rates_on(day)
    rates = [schedule[item] for item in items if item in schedule]
    acres = project.disturbed_sq_ft / SQ_FT_PER_ACRE
    lines = []
    for rate in rates:
        name = "Stormwater management plan" if rate.item == FeeRate.Item.STORMWATER_PLAN else rate.get_item_display()
        by_area = f"{name}: {count(round(acres, 4), 'acre')} at {dollars(rate.per_acre_cents)}"
        lines += [(name, rate.flat_cents), (by_area, times(rate.per_acre_cents, acres))]
    hourly = max((rate.per_hour_cents for rate in rates), default=0)
    return Quote([line for line in lines if line[1]], hourly, published=bool(rates))
