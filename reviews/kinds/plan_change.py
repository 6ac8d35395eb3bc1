"""A change to a permit's approved plans (195-8A(3))."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from ordinance.review import Kind
from permits.letters.permit import plan_versions
from permits.models import Permit
from permits.services.permit import amendments
from reviews.answers import Answers
from reviews.kinds import register
from reviews.kinds.base import Approving, Asked, PermitChange, request_step
from reviews.steps import DOCUMENTS
from reviews.versions import plans_of


@register
class PlanChange(PermitChange):
    key, label, purpose = Kind.PLAN_CHANGE, "Plan change", "Propose a change to the plans"
    steps = (request_step("What will differ from the approved plans, and why?"), DOCUMENTS)
    documents = (Asked("revised_plans"),)
    has_own_fee = False

    def check_request(self, permit: Permit, answers: Answers, today: date, *, online: bool) -> None:
        amendments.require_amendable(permit)
        if online and not answers.documents.get("revised_plans"):
            raise Refused("Attach the revised plans.", field="documents_revised_plans")

    def check(self, approving: Approving) -> None:
        super().check(approving)
        amendments.require_amendable(approving.permit)
        if not plans_of(approving.submission):
            raise Refused("Add the revised plans to the application first: the approval names the exact files.")

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        permit, superseded = approving.permit, approving.approval.superseded
        return {"number": permit.number, "superseded": plan_versions(permit.plans.filter(pk__in=superseded))}

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        self.check(approving)  # A letter may wait in the print tray, and an appeal takes longer still.
        amendments.apply_plans(
            approving.permit,
            added=plans_of(approving.submission),
            superseded=approving.approval.superseded,
            conditions=approving.approval.conditions,
            on=approving.on,
            actor=actor,
            now=now,
        )
