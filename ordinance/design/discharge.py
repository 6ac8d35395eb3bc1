"""Peak flow and pollutants at each discharge point (195-10D(1) and (2))."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from ordinance.design.figures import Development, Peaks, Pollutants
from ordinance.design.findings import Check, Checker, amount, row_for
from ordinance.design.opinion import Opinion
from ordinance.design.rows import STORMS, key_of
from ordinance.design.summary import Summary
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


def our_peaks(summary: Summary, opinion: Opinion, law: Law, release_rates: ReleaseRates) -> Iterator[Check]:
    """The storms in which our own flows miss the standard and the given ones do not."""
    flows: dict[str, dict[str, Decimal]] = {}
    for each in opinion.comparisons:
        if each.ours_cfs is not None:
            flows.setdefault(each.point, {})[f"{each.period}_{each.years}"] = Decimal(f"{each.ours_cfs:.2f}")
    for point, ours in flows.items():
        given = row_for(point, summary.peaks) or Peaks(point=point)
        # Where we have no peak before development, theirs stands. Theirs after it never does.
        row = given.model_copy(update={**{f"after_{years}": None for years in STORMS}, **ours})
        for theirs, check in zip(peaks(given, law, release_rates), peaks(row, law, release_rates), strict=True):
            if check.misses and not theirs.misses:
                found = replace(check, title=f"{check.title}, by our calculation", ours=True)
                yield found.noted("These are our flows, from the summary's sub-basins and ponds.")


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
