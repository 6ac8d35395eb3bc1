"""A voluntary transfer of every open permit on a case to a new landowner (195-8B(4)(a))."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import OWNER_OR_DESK
from cases.formatting import listed
from ordinance.review import Kind
from permits.models import Permit
from permits.services.assurances import replacing
from permits.services.permit import transfers
from reviews.answers import Answers
from reviews.kinds import register
from reviews.kinds.base import Approving, PermitChange, request_step
from reviews.questions import Question
from reviews.services import buyers, drafts
from reviews.steps import DOCUMENTS
from reviews.transfers import needs_new_assurance, new_people, transfer_requirements

# fmt: off
REQUEST = request_step(
    "How and when is the land changing hands?", "For example: sold, closing on May 3.",
    Question("new_owner", "person", "The new landowner", row="New landowner", required=True),
    Question("new_contractor", "person", "Their erosion control installer (needed before we can approve)",
             row="Their erosion control installer"),
    Question("new_engineer", "person", "Their project engineer (needed unless waived)", row="Their project engineer"),
)
# fmt: on


@register
class Transfer(PermitChange):
    key, label, purpose = Kind.TRANSFER, "Permit transfer", "Transfer the permit to a new landowner"
    steps = (REQUEST, DOCUMENTS)
    filed_by, approve_label = OWNER_OR_DESK, "Verify the transfer"
    letter_gives_sums = True  # The money is the new landowner's affair.

    def advice(self, permit: Permit) -> str:
        covers = "It covers every open permit on this case, and takes effect only when we verify it in writing."
        secured = "The new landowner must give their own financial assurance first."
        return f"{covers} {secured}" if needs_new_assurance(permit.case) else covers

    def check_request(self, permit: Permit, answers: Answers, today: date, *, online: bool) -> None:
        require_text(answers.new_owner.name, "Name the new landowner.", field="new_owner_name")

    def check(self, approving: Approving) -> None:
        super().check(approving)
        application, case = approving.application, approving.application.case
        if not case.owner or case.owner.name != application.submissions.earliest("version").answers.owner.name:
            raise Refused("The land has changed hands since this was filed, so the new landowner must apply.")
        needed = transfer_requirements(case, approving.submission.answers)
        if unmet := [f"{each.title}: {each.detail}" for each in needed if not each.met]:
            raise Refused(f"The transfer cannot be verified yet. {' '.join(unmet)}")
        for moving in transfers.open_permits(case):
            replacing.require_no_notice(moving)

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        buyer, moving = approving.submission.answers.new_owner, transfers.open_permits(approving.application.case)
        return {
            "new_owner": buyer.organization or buyer.name,
            "numbers": listed(each.number for each in moving),
            "secured": any(each.held_cents for each in moving),
        }

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        self.check(approving)  # A letter may wait in the print tray, and an appeal takes longer still.
        case, answers = approving.application.case, approving.submission.answers
        drafts.discard_former_owners(case, approving.on)
        buyers.keep_for(case.pk, answers, now)
        transfers.transfer(case, new_people(answers), on=approving.on, actor=actor, now=now)
