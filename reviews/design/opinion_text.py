"""The second opinion's answers in words, the same on the page and in the letter."""

from ordinance.design.opinion import Comparison, PondResult


def difference(row: Comparison) -> str:
    return "" if row.percent is None else f"{row.percent:+,.1f}%"


def verdict(row: Comparison) -> str:
    if row.ours_cfs is None:
        return "Not computed: a pond overtops"
    if row.theirs_cfs is None:
        return "No peak given"
    return "Worth a look" if row.worth_a_look else "Agrees"


def pond_warning(row: PondResult) -> str:
    if row.overtops:
        return "Overtops its table. Add higher stages, or enlarge the pond or its outlet."
    if row.outflow_cfs is None:
        return "Not computed: a pond above it overtops."
    return "Still rising after four days, so its peak is higher than this." if row.still_rising else ""
