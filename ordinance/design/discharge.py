"""Peak flow and pollutants at each discharge point (195-10D(1) and (2))."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from ordinance.design.figures import Development, Peaks, Pollutants
from ordinance.design.findings import Check, Checker, amount
from ordinance.design.rows import STORMS, key_of
from ordinance.law import Figure, Law

ReleaseRates = Mapping[str, Mapping[int, Decimal]]  # Cfs an acre, by watershed and then by storm.
SOLIDS = "Suspended solids removed"


def peaks(row: Peaks, law: Law, release_rates: ReleaseRates) -> Iterator[Check]:
    rates = next((each for name, each in release_rates.items() if key_of(name) == key_of(row.watershed)), {})
    for years in STORMS:
        found = _peak(row, years, rates.get(years), law)
        unknown = row.watershed and not rates
        yield found.noted(f"The office has no release rate for {row.watershed}.") if unknown else found


def _peak(row: Peaks, years: int, rate: Decimal | None, law: Law) -> Check:
    check, title, share = Checker("peaks", row.point), f"{years}-year peak flow", law.figures["peak_share"]
    before, after = getattr(row, f"before_{years}"), getattr(row, f"after_{years}")
    limits: list[tuple[Figure, str]] = []
    if rate is not None:
        if row.acres is None:
            return check.needs(title, law.cite("release_rate"), "Give the area draining to this point.")
        basis = f"{amount(rate, 'cfs')} an acre in {row.watershed}, over {amount(row.acres, 'acres')}."
        limits.append((Figure(rate * row.acres, "cfs", law.cite("release_rate")), basis))
    # A release rate replaces the predevelopment peak, but not a stricter share of it set for this site.
    if rate is None or share.value < 100:
        if before is None:
            return check.needs(title, share.section, "Give the peak before development.")
        basis = f"{amount(share.value, share.unit)} of the predevelopment peak." if share.value != 100 else ""
        limits.append((replace(share, value=before * share.value / 100, unit="cfs"), basis))
    limit, basis = min(limits, key=lambda each: each[0].value)
    return check.compare(title, after, "At most", limit).noted(basis)


def pollutants(row: Pollutants, law: Law) -> Iterator[Check]:
    check = Checker("pollutants", row.point)
    for name, title in (("solids", SOLIDS), ("phosphorus", "Phosphorus removed")):
        if row.development is None:
            yield check.needs(title, law.cite(f"{name}_new"), "Give the type of development.")
            continue
        limit = law.figures[f"{name}_{row.development}"]
        found = check.compare(title, getattr(row, f"{name}_percent"), "At least", limit)
        of_pavement = name == "solids" and row.development is Development.REDEVELOPMENT
        yield found.noted("Of the load from parking areas and roads.") if of_pavement else found
