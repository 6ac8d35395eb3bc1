"""Hours of travel along each kind of flow segment (TR-55 chapter 3). Their sum is the time of concentration."""

import math

from ordinance.hydrology.manning import velocity

LONGEST_SHEET_FT = 300
SHORTEST_TC_HOURS = 0.1


def sheet_hours(length_ft: float, slope: float, n: float, two_year_rain_in: float) -> float:
    return 0.007 * (n * length_ft) ** 0.8 / (math.sqrt(two_year_rain_in) * slope**0.4)


def shallow_hours(length_ft: float, slope: float, *, paved: bool) -> float:
    return length_ft / (3600 * (20.3282 if paved else 16.1345) * math.sqrt(slope))


def channel_hours(length_ft: float, slope: float, n: float, area_sq_ft: float, perimeter_ft: float) -> float:
    return length_ft / (3600 * velocity(n, area_sq_ft / perimeter_ft, slope))
