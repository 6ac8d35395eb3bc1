"""The areas of work that add to the shared pages, in the order that they appear."""

from typing import Any

from portal.assurances.area import Assurances
from portal.bmps.area import Practices
from portal.construction.area import Construction
from portal.design.area import Engineering
from portal.enforcement.area import Enforcement
from portal.permits.area import Changes
from portal.reports.area import Records
from portal.search.area import Finding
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
