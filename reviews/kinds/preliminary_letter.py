"""The preliminary review letter (195-7B)."""

from typing import Any

from cases.formatting import listed
from ordinance.review import Kind
from ordinance.screening import Need
from reviews.assessment import assess
from reviews.kinds import register
from reviews.kinds.base import ApplicationKind, Approving, Asked
from reviews.letters.common import comment_items
from reviews.models import Comment
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK
from reviews.versions import kind_label


@register
class PreliminaryLetter(ApplicationKind):
    key, label = Kind.PRELIMINARY_LETTER, "Preliminary review letter"
    purpose = "For a larger project, before zoning or plat approval."
    steps = (SITE, OWNER, WORK, QUANTITIES, CONTACTS, DOCUMENTS)
    documents = (
        Asked("site_map.preliminary"),
        Asked("preliminary_erosion_plan"),
        Asked("preliminary_stormwater_plan", lambda scope: scope.stormwater_plan),
        Asked("maintenance_agreement.preliminary", required=lambda scope: scope.stormwater_plan),
    )
    period, goes_to_authorities, letter_follows_case = "letter_review", True, False
    approve_label, approved_event = "Issue the review letter", "Preliminary review letter issued"
    approved_status, stamp = "Letter issued", "REVIEWED"

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        application, comments = approving.application, approving.comments
        return {
            **{
                f"{weight}s": comment_items((each for each in comments if each.weight == weight), sorted_by_weight=True)
                for weight in Comment.Weight.values
            },
            "waived": listed(kind_label(kind).lower() for kind in application.waived) or None,
            "needs_certification": assess(application).screening.needs(Need.CERTIFICATION),
            "meeting_on": application.meeting_on,
        }
