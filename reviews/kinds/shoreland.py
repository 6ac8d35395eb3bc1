"""The shoreland permit, for hard surface on a lot near water."""

from datetime import datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases.formatting import area, dollars, listed
from cases.law import law
from cases.models import Office
from cases.services.fees.account import balance, how_to_pay
from ordinance.review import Kind
from ordinance.shoreland import Outcome
from ordinance.submittals import Scope
from permits.services import shoreland as permits
from reviews import slips
from reviews.assessment import Assessment, assess
from reviews.kinds import register
from reviews.kinds.base import ApplicationKind, Approving, Asked
from reviews.letters.common import say_of_change
from reviews.questions import Question
from reviews.steps import DESCRIPTION, DOCUMENTS, OWNER, SITE, Rows, Step, rows_of
from reviews.versions import plans_of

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


def relies_on_existing(scope: Scope) -> bool:
    return bool(scope.shoreland and scope.shoreland.outcome is Outcome.ALLOWED_AS_EXISTING)


def _treats(scope: Scope) -> bool:
    return bool(scope.shoreland and scope.shoreland.has_treated_surface)


def _surfaces_done(found: Assessment) -> object:
    return (
        found.answers.surfaces
        and not slips.over_the_lot(found.answers)
        and (found.answers.existing_work or not relies_on_existing(found.scope))
    )


def _surfaces(found: Assessment) -> Rows:
    each_one = (
        f"{each.name}: {area(each.sq_ft)} ({PLANS[each.plan].lower()}; {countings()[each.counts].lower()})"
        for each in found.answers.surfaces
    )
    yield "Surfaces", "\n".join(each_one)
    if finding := found.scope.shoreland:
        yield "Share of the lot", f"{finding.percent_text}: {finding.outcome.label.lower()}"
    if relies_on_existing(found.scope) and (work := law().lists["existing_work"].get(found.answers.existing_work)):
        yield "Work on the lawful surfaces", f"{work.title} ({work.section})"


_OLDER = "The lot has an outlot, or older buildings and paving"
# fmt: off
ABOUT_THE_LOT = [
    Question("lot_position", "one_of", "Where is the lot?", row="Where the lot is", required=True, choices=positions),
    Question("lot_sq_ft", "area", "Area of the whole lot", row="Lot area", required=True),
    Question("outlot_sq_ft", "area", "An outlot between it and the water", "Only if both have the same owner.",
             row="Outlot in the same ownership", fold=_OLDER),
    Question("lawful_existing_sq_ft", "area",
             "Hard surface that was lawfully there when the shoreland ordinance took effect",
             lambda: f"Count what was within {law().figures['shoreland_reach']} of the water. You may keep that much.",
             row="Lawful existing hard surface", fold=_OLDER),
]
LOT = Step("lot", "The lot and the work", [DESCRIPTION, *ABOUT_THE_LOT],
           done=lambda found: found.answers.description and found.answers.lot_sq_ft and found.answers.lot_position)
SURFACES = Step("surfaces", "Hard surfaces", done=_surfaces_done, more_rows=_surfaces,
                more_answers=("surfaces", "existing_work"))
# fmt: on


@register
class Shoreland(ApplicationKind):
    key, label = Kind.SHORELAND, "Shoreland permit"
    purpose = "For roofs or paving on a lot by a lake, river or stream."
    steps = (SITE, OWNER, LOT, SURFACES, DOCUMENTS)
    documents = (
        Asked("shoreland_plan"),
        Asked("mitigation_plan", lambda scope: scope.shoreland and scope.shoreland.outcome is Outcome.NEEDS_MITIGATION),
        Asked("lawful_evidence", relies_on_existing),
        *(Asked(key, _treats) for key in ("runoff_calculation", "treatment_design", "treatment_schedule")),
    )
    wording, letter_gives_sums = say_of_change, True

    def is_offered(self) -> bool:
        return Office.load().administers_shoreland

    def check(self, approving: Approving) -> None:
        found = assess(approving.application)
        if not (finding := found.scope.shoreland):
            raise Refused("The application needs the lot's area and surfaces first.")
        if impossible := slips.over_the_lot(found.answers):
            raise Refused(impossible)
        if finding.outcome is Outcome.NOT_APPLICABLE:
            raise Refused(
                "The shoreland limits do not reach this lot, so it needs no permit. Ask the applicant to withdraw."
            )
        if finding.outcome is Outcome.OVER_LIMIT:
            limit = law().figures["shoreland_maximum"]
            raise Refused(
                f"At {finding.percent_text}, the lot is over the {limit} that a permit can allow ({limit.section})."
            )
        if missing := found.missing_documents:
            raise Refused(f"The application still lacks: {listed(each.entry.title.lower() for each in missing)}.")
        if relies_on_existing(found.scope) and not found.answers.existing_work:
            raise Refused("The application must say what is being done to the lawful existing surfaces.")
        if relies_on_existing(found.scope) and not approving.approval.setbacks_confirmed:
            message = f"Confirm the lawful baseline and the setbacks ({law().cite('shoreland_existing')})."
            raise Refused(message, field="setbacks_confirmed")

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        found, owing = assess(approving.application), balance(approving.application.case)
        return {
            "surfaces": [list(row) for row in SURFACES.rows(found)],
            "treated": _treats(found.scope),
            "confirmed": approving.approval.setbacks_confirmed,
            "owing": dollars(owing) if owing > 0 else None,
            "how_to_pay": how_to_pay(),
        }

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        application, approval = approving.application, approving.approval
        case, found = application.case, assess(application, filed=approving.submission)
        permit = application.shoreland_permit = case.shoreland_permits.create(
            number=f"{case.number}-S{case.shoreland_permits.count() + 1}",
            allows=[*rows_of(LOT, found), *rows_of(SURFACES, found)],
            conditions=approval.conditions,
            needs_instrument=_treats(found.scope),
            approved_on=approving.on,
        )
        permit.plans.set(plans_of(approving.submission))
        application.save()
        if approval.issue_when_ready and all(each.met for each in permits.requirements(permit)):
            permits.issue(permit, actor=actor, now=now)
