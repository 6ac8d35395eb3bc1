"""The exemption for work that another agency regulates as strictly (195-6C(1)(d))."""

from typing import Any

from ordinance.review import Kind
from reviews.kinds import register
from reviews.kinds.base import PROVISIONS, Approving, Asked, Exemption
from reviews.questions import Question
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Step

# fmt: off
AGENCY = Step("agency", "The other agency", [
    Question("agency", "text", "Which agency is enforcing erosion and stormwater rules on this project?",
             row="Agency", required=True),
    Question("agency_contact", "long_text", "Who enforces its permit?", "Name, phone and email.",
             row="Its enforcement contact", required=True, rows=2),
    PROVISIONS,
], done=lambda found: found.answers.agency)
# fmt: on


@register
class ApplicabilityExemption(Exemption):
    key, label = Kind.APPLICABILITY_EXEMPTION, "Applicability exemption"
    purpose = "When another agency already enforces rules as strict as ours."
    steps = (SITE, OWNER, WORK, QUANTITIES, AGENCY, CONTACTS, DOCUMENTS)
    documents = (
        Asked("agency_plans"),
        Asked("agency_permit"),
        Asked("as_built.agency", required=False),
        Asked("recorded_agreement.agency", required=False),
    )
    period, letter_follows_case = "short_review", False

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        return {"agency": approving.application.filed.answers.agency or "Another agency"}
