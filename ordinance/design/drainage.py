"""Site drainage (195-10D(6)) and access for maintenance (195-12B(5))."""

from collections.abc import Iterator
from decimal import Decimal

from ordinance.design.figures import Access, Building, Channel, Road
from ordinance.design.findings import Check, Checker
from ordinance.law import Figure, Law


def road(row: Road, law: Law) -> Iterator[Check]:
    limit = law.figures["crossing_flow_depth" if row.is_crossing else "street_flow_depth"]
    yield Checker("roads", row.name).compare("100-year depth over the road", row.depth_in, "At most", limit)


def channel(row: Channel, law: Law) -> Iterator[Check]:
    check, figures = Checker("channels", row.name), law.figures
    yield check.compare("Side slope", row.side_slope, "At least", figures["channel_side_slope"])
    if row.drainage_acres is None:
        yield check.needs("Design storm", law.cite("channel_storm"), "Give the area that the channel drains.")
        return
    large = row.drainage_acres > figures["large_channel_drainage"].value
    storm = figures["large_channel_storm" if large else "channel_storm"]
    yield check.compare("Design storm", row.storm_years, "At least", storm)


def _above(upper: Decimal | None, lower: Decimal | None) -> Decimal | None:
    return None if upper is None or lower is None else upper - lower


def building(row: Building, law: Law) -> Iterator[Check]:
    """A building is taken to be occupied unless the summary says that it is not."""
    check, figures = Checker("buildings", row.name), law.figures
    height, clearance = "Height above the 100-year water", _above(row.exposed_ft, row.flood_ft)
    if row.occupied is False:
        dry = check.compare(height, clearance, "More than", Figure(Decimal(0), "ft", law.cite("buildings_dry")))
        yield dry.noted("It is not regularly occupied, so it only has to stay dry.")
        return
    basement, no_basement = "Basement above groundwater", row.has_basement is False and row.basement_ft is None
    if no_basement:
        yield check.skip(basement, law.cite("basement_separation"), "There is no basement.")
    else:
        separation = _above(row.basement_ft, row.groundwater_ft)
        yield check.compare(basement, separation, "At least", figures["basement_separation"])
    yield check.compare(height, clearance, "At least", figures["freeboard"])

    title, deep = "Setback from stored water", figures["deep_storage"]
    if row.storage_depth_ft is not None and row.storage_depth_ft <= deep.value:
        yield check.skip(title, deep.section, f"No practice nearby holds water more than {deep} deep.")
        return
    found = check.compare(title, row.setback_ft, "At least", figures["building_setback"])
    yield found.noted("The office may exempt a building with no basement.") if found.misses and no_basement else found


def access(row: Access, law: Law) -> Iterator[Check]:
    check = Checker("access", row.name)
    yield check.compare("Access easement width", row.width_ft, "At least", law.figures["access_easement"])
    yield check.compare("100-year ponding on the access", row.ponding_in, "At most", law.figures["access_ponding"])
