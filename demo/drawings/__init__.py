"""Made-up plans and papers for the demo's cases. Drawn directly, so they are quick and need no Pango."""

from collections.abc import Callable

from demo.drawings import papers, plans, sketch
from demo.drawings.canvas import Canvas, to_pdf
from demo.drawings.job import Job

KINDS: dict[str, Callable[[Job], list[Canvas]]] = {
    "sketch": sketch.sketch,
    "site_map": plans.site_map,
    "erosion_plan": plans.erosion_plan,
    "stormwater_plan": plans.stormwater_plan,
    "plat": plans.plat,
    "as_built": plans.as_built,
    "maintenance_agreement": papers.maintenance_agreement,
    "recorded_agreement": papers.recorded_agreement,
    "verification": papers.verification,
    "cost_estimate": papers.cost_estimate,
    "signed_form": papers.signed_form,
    "letter_of_credit": papers.letter_of_credit,
    "other": papers.other,
}


def drawing(kind: str, *, project: str, owner: str, revision: int = 0, building: str = "pole barn") -> bytes:
    """The same arguments give the same bytes, and all of a project's plans show the same site."""
    sheets = KINDS[kind](Job(project, owner, revision, building))
    return to_pdf(sheets, title=f"{project}: {kind.replace('_', ' ')} (made-up example)")
