"""The stormwater permit (195-7C)."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases import fees
from cases.formatting import dollars, long_date
from cases.law import law
from cases.letters.wording import item
from cases.models import FeeRate
from cases.services.fees.account import how_to_pay
from ordinance.law import Figure
from ordinance.project import Project
from ordinance.review import Kind, permit_review_length
from ordinance.submittals import Scope
from permits.models import Permit
from permits.readiness import before_issue
from permits.services.permit import issuance
from permits.terms import Terms
from reviews import erosion_plan
from reviews.assessment import Assessment, assess
from reviews.kinds import register
from reviews.kinds.base import ApplicationKind, Approving, Asked
from reviews.models import Application, Submission
from reviews.questions import Question
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Rows, Step
from reviews.versions import plans_of


def _narrative(found: Assessment) -> Rows:
    yield "Order of work", erosion_plan.order_of_work(found.answers)
    yield "Keeping soil on the site", erosion_plan.keeping_soil(found.answers)
    yield "Covering the ground afterward", erosion_plan.covering_ground(found.answers)


# fmt: off
SCHEDULE = Step("schedule", "Schedule", [
    Question("start_on", "day", "When will work start?", row="Work starts", required=True),
    Question("finish_on", "day", "When will the ground be covered again?",
             "By grass, pavement or buildings. Month/day/year.", row="Site stabilized by", required=True),
], done=lambda found: found.answers.finish_on)

NARRATIVE = Step("narrative", "Erosion control", [
    Question("sequence", "long_text", "In what order will you do the work?",
             "For example: put up silt fence, strip topsoil, build, grade, seed.", rows=3),
    Question("controls", "long_text", "How will you keep soil on the site?",
             "For example: silt fence on the downhill side, and a stone pad where trucks leave.", rows=3),
    Question("stabilization", "long_text", "How will you cover bare ground afterward?",
             "For example: four inches of topsoil, grass seed and straw.", rows=3),
], done=lambda found: not erosion_plan.gaps(found.answers), applies=lambda found: found.scope.small_job,
   more_rows=_narrative, more_answers=("measures", "covers"))
# fmt: on


@register
class StormwaterPermit(ApplicationKind):
    key, label = Kind.PERMIT, "Stormwater permit"
    purpose = "To start digging, grading or building. Most people need only this."
    steps = (SITE, OWNER, WORK, QUANTITIES, SCHEDULE, NARRATIVE, CONTACTS, DOCUMENTS)
    documents = (
        Asked("sketch", lambda scope: scope.small_job),
        Asked("site_map.permit", lambda scope: not scope.small_job),
        Asked("erosion_plan.permit", lambda scope: scope.erosion_plan and not scope.small_job),
        Asked("stormwater_plan.permit", lambda scope: scope.stormwater_plan),
        Asked("maintenance_agreement.permit", lambda scope: scope.stormwater_plan),
        Asked("cost_estimate", lambda scope: not (scope.small_job or scope.project.publicly_funded), required=False),
    )
    period = "short_review"
    has_own_fee = False  # The schedule prices it by its size and plans.
    sets_terms = letter_gives_sums = True

    def review_length(self, project: Project) -> Figure:
        return permit_review_length(project, law())

    def fee(self, scope: Scope, day: date) -> fees.Quote:
        items = [FeeRate.Item.LARGE_PERMIT if scope.large else FeeRate.Item.SMALL_PERMIT]
        return fees.quote(items + [FeeRate.Item.STORMWATER_PLAN] * scope.stormwater_plan, scope.project, day)

    def check(self, approving: Approving) -> None:
        if approving.approval.terms is None:
            raise Refused("Set the permit's expiry date.", field="expires_on")
        approving.approval.terms.check(approving.application.case, approving.on)

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        case, terms = approving.application.case, approving.approval.terms
        assert terms
        needed = before_issue(case, engineer_waived=terms.engineer_waived, assurance_cents=terms.assurance_cents)
        unmet = [each for each in needed if not each.met]
        return {
            "outstanding": [item(each.detail, number=n, title=each.title) for n, each in enumerate(unmet, 1)],
            "how_to_pay": how_to_pay() if any(each.key == "fee" for each in unmet) else None,
            "terms": [
                ["Permit will expire", long_date(terms.expires_on)],
                ["Financial assurance", dollars(terms.assurance_cents) if terms.assurance_cents else "None required"],
                ["Project engineer", "Waived" if terms.engineer_waived else "Required"],
            ],
        }

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        application, approval = approving.application, approving.approval
        permit = _grant(application, approving.submission, approval.terms, deemed=False, on=approving.on)
        application.save()
        if approval.terms is None:
            permit.special_conditions = approval.conditions
            permit.save()
        if approval.issue_when_ready:
            issuance.issue_if_ready(permit, actor=actor, now=now)

    def grant_by_silence(self, application: Application, on: date) -> None:
        _grant(application, application.filed, None, deemed=True, on=on)


def _grant(application: Application, submission: Submission, terms: Terms | None, *, deemed: bool, on: date) -> Permit:
    application.permit = issuance.grant(
        application.case,
        terms=terms,
        work=submission.answers.description,
        plans=plans_of(submission),
        has_stormwater_plan=assess(application, filed=submission).scope.stormwater_plan,
        deemed=deemed,
        on=on,
    )
    return application.permit
