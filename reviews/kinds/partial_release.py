"""Part of a financial assurance given back for work that is finished (195-8C)."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases import clock
from cases.formatting import dollars
from ordinance.review import Kind
from permits.models import Permit
from permits.services.assurances import releases
from reviews.answers import Answers
from reviews.kinds import register
from reviews.kinds.base import Approving, PermitChange, request_step
from reviews.questions import Question
from reviews.steps import DOCUMENTS

AMOUNT = Question("release_cents", "money", "Amount to release", row="Amount to release", required=True, place=-1)


@register
class PartialRelease(PermitChange):
    key, label, purpose = Kind.PARTIAL_RELEASE, "Partial release", "Ask for part of the assurance back"
    steps = (request_step("Which parts of the work are finished?", "", AMOUNT), DOCUMENTS)
    has_own_fee, letter_gives_sums = False, True

    def advice(self, permit: Permit) -> str:
        return f"We hold {dollars(permit.held_cents)}. We keep enough to cover the work that is left."

    def check_request(self, permit: Permit, answers: Answers, today: date, *, online: bool) -> None:
        _check_amount(permit, answers.release_cents or 0)

    def check(self, approving: Approving) -> None:
        super().check(approving)
        _check_amount(approving.permit, approving.approval.release_cents, on=approving.on)

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        permit, cents, today = approving.permit, approving.approval.release_cents, clock.today()
        withheld = releases.to_withhold(permit.case, releases.parts_of_release(permit, cents, today), today)
        return {
            "number": permit.number,
            "asked": dollars(approving.submission.answers.release_cents or 0),
            "released": dollars(cents - withheld),
            "withheld": dollars(withheld) if withheld else None,
            "approved": dollars(cents),
            "stays": dollars(permit.held_cents - cents),
        }

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        self.check(approving)  # A letter may wait in the print tray, and an appeal takes longer still.
        cents, reason = approving.approval.release_cents, approving.submission.answers.change
        releases.release_part(approving.permit, cents=cents, reason=reason, on=approving.on, actor=actor, now=now)


def _check_amount(permit: Permit, cents: int, *, on: date | None = None) -> None:
    """Whether it can be asked for, or with a day, whether it can be made."""
    try:
        releases.check_release_part(permit, cents)
        if on:
            releases.parts_of_release(permit, cents, on)
    except Refused as refusal:
        raise Refused(refusal.message, field="release_cents") from None
