"""Curve numbers and runoff depth (TR-55 chapter 2)."""

from collections.abc import Sequence

INITIAL_ABSTRACTION = 0.2  # Of the potential retention.
_PAVED = 98
_MOST_UNCONNECTED = 30  # Percent impervious. Above it, too little lawn is left for disconnection to count.


def retention(curve_number: float) -> float:
    return 1000 / curve_number - 10


def runoff_depth(rain_in: float, curve_number: float) -> float:
    stored = retention(curve_number)
    excess = rain_in - INITIAL_ABSTRACTION * stored
    return excess * excess / (excess + stored) if excess > 0 else 0.0


def composite_number(pervious: float, impervious_percent: float, unconnected_percent: float = 0) -> int:
    """`unconnected_percent` is a share of the impervious part. A whole number, as read from figures 2-3 and 2-4."""
    relief = unconnected_percent / 200 if impervious_percent <= _MOST_UNCONNECTED else 0
    return round(pervious + impervious_percent / 100 * (_PAVED - pervious) * (1 - relief))


def weighted_number(parts: Sequence[tuple[float, float]]) -> int:
    """Each part is its acres and curve number. TR-55 goes on with the nearest whole number."""
    return int(sum(acres * number for acres, number in parts) / sum(acres for acres, _ in parts) + 0.5)
