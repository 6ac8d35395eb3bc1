"""The exemption from a stormwater standard that a site cannot meet (195-10E)."""

from typing import Any

from accounts.refusals import Refused
from cases.formatting import dollars
from cases.law import law
from cases.letters.wording import item
from cases.services.fees.account import balance, how_to_pay
from ordinance.review import Kind
from reviews import slips
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.kinds import register
from reviews.kinds.base import PROVISIONS, Approving, Asked, Exemption
from reviews.models import Application
from reviews.questions import Question, from_list
from reviews.services.contributions import check_contribution
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Step

# fmt: off
REQUEST = Step("exemption", "Your request", [
    PROVISIONS,
    Question("criteria", "any_of", "On what grounds?",
             row="Grounds", required=True, choices=from_list("exemption_criteria")),
    Question("justification", "long_text", "Explain why", row="Why", required=True),
    Question("special_consideration", "any_of", "Is the site any of these?", "They get special consideration.",
             row="Special consideration", choices=from_list("special_consideration"), place=1),
    Question("exempt_sq_ft", "area", "Area that the exemption would cover", row="Exempt area", required=True),
    Question("watershed", "text", "Watershed", "The stream or lake that the site drains to.",
             row="Watershed", place=1, limit=100),
], done=lambda found: found.answers.criteria)
# fmt: on


@register
class TechnicalExemption(Exemption):
    key, label = Kind.TECHNICAL_EXEMPTION, "Technical exemption"
    purpose = "When the site cannot meet a stormwater standard."
    steps = (SITE, OWNER, WORK, QUANTITIES, REQUEST, CONTACTS, DOCUMENTS)
    documents = (
        Asked("exemption_map"),
        Asked("exemption_support"),
        Asked("off_site_as_built", lambda scope: "off_site" in scope.criteria),
        Asked("off_site_agreement", lambda scope: "off_site" in scope.criteria),
        Asked("off_site_fees", lambda scope: "off_site" in scope.criteria, required=False),
    )
    period = "long_review"

    def fitted(self, application: Application, approval: Approval) -> Approval:
        return super().fitted(application, approval).model_copy(update={"contribution": approval.contribution})

    def check(self, approving: Approving) -> None:
        application, approval = approving.application, approving.approval
        limit = law().figures["no_impact_area"]
        if beyond := slips.beyond_an_exemption(approval.provisions):
            raise Refused(beyond, field="provisions")
        if not approval.criteria_met or not set(approval.criteria_met) <= set(law().lists["exemption_criteria"]):
            raise Refused("Choose the criterion that the site meets.", field="criteria_met")
        if "no_impact" in approval.criteria_met and application.disturbed_sq_ft is None:
            raise Refused(
                f"{limit.section} is only for work under {limit}. Enter the area first.", field="criteria_met"
            )
        if "no_impact" in approval.criteria_met and assess(application).scope.project.disturbed_sq_ft >= limit.value:
            raise Refused(f"{limit.section} is only for work under {limit}.", field="criteria_met")
        check_contribution(application, approval.watershed, approval.contribution)
        super().check(approving)

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        application, approval = approving.application, approving.approval
        criteria = [law().lists["exemption_criteria"][key] for key in approval.criteria_met]
        rows = [[what, dollars(cents)] for what, cents in approval.contribution]
        billed = sum(cents for _, cents in approval.contribution)
        total, owing = ["Total", dollars(billed)], balance(application.case) + billed
        return {
            "criteria": [item(entry.title, note=entry.section) for entry in criteria],
            "watershed": approval.watershed,
            "contribution": rows and [["In place of", "Amount"], *rows, total],
            "owing": dollars(max(owing, 0)) if rows else None,
            "how_to_pay": how_to_pay() if rows and owing > 0 else None,
            "contribution_to_come": not rows and not application.case.publicly_funded,
        }
