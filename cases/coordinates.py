"""Latitude and longitude (WGS 84), as phones, web maps and surveyors write them."""

import re
from typing import NamedTuple

from cases.parsing import Unreadable

EXAMPLE = "43.1467, -88.3068"

_NUMBER = r"\d{1,3}(?:\.\d+)?"
# Decimal degrees, or degrees with minutes and seconds.
_ANGLE = rf"([-+]?) ?({_NUMBER})(?: ?° ?(?:({_NUMBER}) ?' ?(?:({_NUMBER}) ?\")?)?)?"
_PAIR = re.compile(rf"(N)? ?{_ANGLE} ?(N)?(?: ?[,;/] ?| |(?<=N)|(?=[-W]))(W)? ?{_ANGLE} ?(W)?", re.ASCII)
_MARKS = str.maketrans("\u2212\u2013\u00ba\u2032\u2019\u2033\u201d()", "--°''\"\"  ")


class Point(NamedTuple):
    latitude: float
    longitude: float

    def __str__(self) -> str:
        return f"{self.latitude:.6f}, {self.longitude:.6f}"


def read_point(text: str) -> Point:
    """The ordinance is a U.S. town's, so a point south or east of zero is a slip, not a site."""
    tidy = " ".join(text.translate(_MARKS).replace("''", '"').upper().split())
    if not (found := _PAIR.fullmatch(tidy)):
        raise Unreadable(f"“{text.strip()}” is not a latitude and longitude. Enter both, like {EXAMPLE}.")
    parts = found.groups()
    latitude, longitude = _degrees(*parts[1:5]), _degrees(*parts[7:11])
    if parts[6] or parts[11]:
        longitude = -abs(longitude)
    if not 0 < latitude <= 90:
        raise Unreadable(f"Put the latitude first. It is between 0 and 90, as in {EXAMPLE}.")
    if not -180 <= longitude < 0:
        raise Unreadable(f"The longitude needs its minus sign, and is between -180 and 0, as in {EXAMPLE}.")
    return Point(round(latitude, 6), round(longitude, 6))


def _degrees(sign: str, degrees: str, minutes: str | None, seconds: str | None) -> float:
    if max(float(minutes or 0), float(seconds or 0)) >= 60:
        raise Unreadable("Minutes and seconds must be under 60.")
    return (float(degrees) + float(minutes or 0) / 60 + float(seconds or 0) / 3600) * (-1 if sign == "-" else 1)
