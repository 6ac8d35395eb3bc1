"""The areas of work that add to the shared pages, in the order that they appear."""

from collections import defaultdict
from datetime import date, datetime
from typing import Any

from accounts.models import User
from cases.clock import day_of
from cases.together import Found, Reads, prepared
from portal.area import QueueItem
from portal.assurances.area import Assurances
from portal.changes.area import Changes
from portal.construction.area import Construction
from portal.enforcement.area import Enforcement
from portal.engineering.area import Engineering
from portal.finding.area import Finding
from portal.practices.area import Practices
from portal.records.area import Records
from portal.shoreland.area import Shoreland
from portal.today.area import Today

AREAS = (
    Enforcement(),
    Engineering(),
    Construction(),
    Assurances(),
    Practices(),
    Changes(),
    Shoreland(),
    Finding(),
    Records(),
    Today(),
)


def gather(part: str, *arguments: Any) -> list[Any]:
    """What every area has for one part of a page. The parts are the methods of `Area`."""
    return [each for area in AREAS for each in getattr(area, part)(*arguments)]


def queue_items(user: User, now: datetime) -> list[QueueItem]:
    by_area: defaultdict[int, Found] = defaultdict(dict)
    for key, rows in _queue_reads(user, day_of(now)).items():
        place, name = key.split(" ")
        by_area[int(place)][name] = rows
    return [item for place, found in by_area.items() for item in AREAS[place].queue(found, now)]


@prepared
def _queue_reads(user: User, today: date) -> Reads:
    return {
        f"{place} {name}": rows
        for place, area in enumerate(AREAS)
        for name, rows in area.queue_reads(user, today).items()
    }
