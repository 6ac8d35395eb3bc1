"""Every check of a design summary, in the order of its tables. Checks advise; people decide."""

from collections.abc import Iterable

from ordinance.design import discharge, drainage, infiltration, protective, site
from ordinance.design.discharge import ReleaseRates
from ordinance.design.figures import Infiltration, Peaks, Pollutants
from ordinance.design.findings import Check, Checker, row_for
from ordinance.design.opinion import Opinion
from ordinance.design.summary import Summary
from ordinance.law import Law

# For a table with no rows: what to call its one line, and the figure whose section that line cites.
_WHEN_EMPTY = {
    "rainfall": ("Rainfall", "rain_1"),
    "predevelopment": ("Predevelopment curve numbers", "woodland_A"),
    "peaks": ("Peak flows", "peak_share"),
    "pollutants": ("Pollutant reduction", "solids_new"),
    "fueling": ("Fueling areas", "fueling_area"),
    "infiltration": ("Infiltration volumes", "infiltration_low"),
    "practices": ("Infiltration practices", "separation_other"),
    "waters": ("Protective areas", "protective_area"),
    "roads": ("Streets and crossings", "street_flow_depth"),
    "channels": ("Open channels", "channel_storm"),
    "buildings": ("Buildings", "buildings_dry"),
    "access": ("Maintenance access", "access_easement"),
}


def check_design(
    summary: Summary, law: Law, release_rates: ReleaseRates | None = None, opinion: Opinion | None = None
) -> list[Check]:
    found = list(site.erosion(summary.erosion, law))
    no_plan = summary.erosion.needs_stormwater_plan is False
    if not no_plan or summary.rainfall.model_dump(exclude_none=True):
        found += site.rainfall(summary, law)
    if not no_plan or summary.fueling.model_dump(exclude_none=True):
        found.append(site.fueling(summary.fueling, law))
    found += _worst_of_each(site.curve_number(row, law) for row in summary.predevelopment)

    discharges: list[Check] = []
    for point in summary.points:
        discharges += discharge.peaks(row_for(point, summary.peaks) or Peaks(point=point), law, release_rates or {})
        discharges += discharge.pollutants(row_for(point, summary.pollutants) or Pollutants(point=point), law)
        volumes = row_for(point, summary.infiltration) or Infiltration(point=point)
        found += infiltration.volumes(volumes, summary.practices, law)
    found += discharges
    if opinion:
        found += discharge.our_peaks(summary, opinion, law, release_rates or {})
    found += [each for row in summary.practices for each in infiltration.practice(row, law)]
    found += [each for row in summary.waters for each in protective.water(row, discharges, law)]
    found += [each for row in summary.roads for each in drainage.road(row, law)]
    found += [each for row in summary.channels for each in drainage.channel(row, law)]
    found += [each for row in summary.buildings for each in drainage.building(row, law)]
    found += [each for row in summary.access for each in drainage.access(row, law)]

    for table in _WHEN_EMPTY.keys() - {each.table for each in found}:
        check, (title, figure) = Checker(table), _WHEN_EMPTY[table]
        if no_plan or table in summary.none_on_site:
            why = "The summary says that no stormwater plan is needed." if no_plan else "There are none on this site."
            found.append(check.skip(title, law.cite(figure), why))
        else:
            found.append(check.needs(title, law.cite(figure), "Nothing is entered."))
    order = ["erosion", *_WHEN_EMPTY]
    return sorted(found, key=lambda each: order.index(each.table))


def _worst_of_each(checks: Iterable[Check]) -> list[Check]:
    """An area may list the same land use and soil twice. A miss is the one to show."""
    kept: dict[str, Check] = {}
    for check in checks:
        if check.key not in kept or check.misses:
            kept[check.key] = check
    return list(kept.values())
