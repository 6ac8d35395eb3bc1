"""Certification of compliance, for a final plat or certified survey map (195-7D)."""

from typing import Any

from accounts.refusals import Refused
from cases.formatting import listed
from ordinance.review import Kind
from reviews.assessment import assess
from reviews.kinds import register
from reviews.kinds.base import ApplicationKind, Approving, Asked
from reviews.models import ChecklistMark
from reviews.questions import Question
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Step

# fmt: off
PLAT = Step("plat", "Plat or survey map", [
    Question("plat_version", "text", "Which version of the plat or survey map is this?",
             "Its title and revision date. It must be the version that you gave the other review authorities.",
             row="Version", required=True),
])
# fmt: on


@register
class Certification(ApplicationKind):
    key, label = Kind.CERTIFICATION, "Certification of compliance"
    purpose = "For a final plat or certified survey map."
    steps = (SITE, OWNER, WORK, QUANTITIES, PLAT, CONTACTS, DOCUMENTS)
    documents = (
        Asked("plat"),
        Asked("maintenance_agreement.certification", required=lambda scope: scope.stormwater_plan),
    )
    period, goes_to_authorities, letter_follows_case = "letter_review", True, False
    approve_label, approved_event = "Certify compliance", "Compliance certified"
    approved_status, stamp = "Certified", "CERTIFIED"

    def check(self, approving: Approving) -> None:
        """A certificate is for one version of the plat, so every item must have been checked against that one."""
        application = approving.application
        plat = application.filed.answers.documents.get("plat")
        if not plat:
            raise Refused("Add the plat or survey map to the application first: the certificate names the exact file.")
        passed = {
            mark.section
            for mark in application.marks.filter(mark__in=[ChecklistMark.Mark.MET, ChecklistMark.Mark.NOT_APPLICABLE])
            if mark.marked_in and mark.marked_in.answers.documents.get("plat") == plat
        }
        items = [item.section for item in assess(application).checklist_items]
        if unchecked := [section for section in items if section not in passed]:
            raise Refused(
                f"On the checklist, mark these met or not applicable for the current plat: {listed(unchecked)}."
            )

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        application = approving.application
        marks = {mark.section: mark.get_mark_display() for mark in application.marks.all()}
        items = assess(application).checklist_items
        return {
            "plat_version": application.filed.answers.plat_version or None,
            "review_items": [
                ["Item", "Section", "Finding"],
                *([each.text, each.section, marks[each.section]] for each in items),
            ],
        }
