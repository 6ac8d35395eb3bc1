"""Design summaries for tests."""

from ordinance.design.checks import check_design
from ordinance.design.summary import Summary
from ordinance.towns import load
from reviews.design.reading import as_typed
from reviews.services import design

LAW = load()
SOUTH_10_YEAR = "peaks/south ditch/10-year peak flow"


def peaks(point, before, after, **more):
    flows = {"before": before, "after": after}
    by_storm = {
        f"{period}_{years}": cfs for period in flows for years, cfs in zip((1, 2, 10, 100), flows[period], strict=True)
    }
    return {"point": point, **by_storm, **more}


def two_points(south_10_year="6.5", **tables):
    """Together the peaks fall, but the south ditch's 10-year peak rises from 6 cfs."""
    north = peaks("North culvert", (4, 5, 12, 30), (2, 3, 8, 20))
    return {"peaks": [north, peaks("South ditch", (2, 3, 6, 15), (2, 3, south_10_year, 14))], **tables}


def with_pond(top_cu_ft=200_000, to="Creek"):
    return {
        "basins": [
            {"name": "Field", "period": "before", "drains_to": to, "acres": 10, "curve_number": 69, "tc_minutes": 30},
            {"name": "Lots", "period": "after", "drains_to": "Pond", "acres": 10, "curve_number": 85, "tc_minutes": 20},
        ],
        "ponds": [{"name": "Pond", "drains_to": to}],
        "stages": [
            {"pond": "Pond", "elevation_ft": 100, "storage_cu_ft": 0},
            {"pond": "Pond", "elevation_ft": 106, "storage_cu_ft": top_cu_ft},
        ],
        "outlets": [{"pond": "Pond", "kind": "orifice", "elevation_ft": 100, "diameter_in": 12}],
    }


def checks(law=LAW, rates=None, **tables):
    return check_design(Summary.model_validate(tables), law, rates)


def the(title, found):
    (check,) = [each for each in found if each.title.startswith(title)]
    return check


def enter(village, application, tables, by=None):
    design.save(application, as_typed(Summary.model_validate(tables)), **village.by(by or village.owner))


def filed_with(village, tables, **answers):
    draft = village.draft(**answers)
    enter(village, draft, tables)
    return village.submit(draft)
