"""A shoreland application's own parts: when they are done, and their answers in words."""

from collections.abc import Iterator

from cases.formatting import area
from cases.law import law
from ordinance.shoreland import Outcome
from reviews import slips
from reviews.assessment import Assessment

PLANS = {"stays": "Stays", "new": "New", "goes": "Removed"}


def positions() -> dict[str, str]:
    reach = law().figures["shoreland_reach"]
    return {
        "riparian": "It touches a lake, river or stream",
        "within": f"It does not touch the water, but all of it is within {reach}",
        "outside": "Neither",
    }


def countings() -> dict[str, str]:
    reach = law().figures["shoreland_reach"]
    return {"counted": f"Within {reach}", "treated": "Treated", "beyond": f"Beyond {reach}"}


def lot_done(found: Assessment) -> object:
    return found.answers.description and found.answers.lot_sq_ft and found.answers.lot_position


def relies_on_existing(found: Assessment) -> bool:
    return bool(found.scope.shoreland and found.scope.shoreland.outcome is Outcome.ALLOWED_AS_EXISTING)


def surfaces_done(found: Assessment) -> object:
    return (
        found.answers.surfaces
        and not slips.over_the_lot(found.answers)
        and (found.answers.existing_work or not relies_on_existing(found))
    )


def lot_rows(found: Assessment) -> Iterator[tuple[str, str]]:
    answers = found.answers
    yield "The work", answers.description
    yield "Where the lot is", positions().get(answers.lot_position, "")
    for label, sq_ft in (
        ("Lot area", answers.lot_sq_ft),
        ("Outlot in the same ownership", answers.outlot_sq_ft),
        ("Lawful existing hard surface", answers.lawful_existing_sq_ft),
    ):
        yield label, area(sq_ft) if sq_ft else ""


def surface_rows(found: Assessment) -> Iterator[tuple[str, str]]:
    listed = (
        f"{each.name}: {area(each.sq_ft)} ({PLANS[each.plan].lower()}; {countings()[each.counts].lower()})"
        for each in found.answers.surfaces
    )
    yield "Surfaces", "\n".join(listed)
    if finding := found.scope.shoreland:
        yield "Share of the lot", f"{finding.percent_text}: {finding.outcome.label.lower()}"
    if relies_on_existing(found) and (work := law().lists["existing_work"].get(found.answers.existing_work)):
        yield "Work on the lawful surfaces", f"{work.title} ({work.section})"
