"""More time, or other terms, for a permit (195-8B(3))."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases import clock
from cases.formatting import dollars, long_date
from cases.law import law
from cases.letters.wording import numbered
from cases.services.fees.account import balance
from ordinance.review import Kind, last_day_to_amend
from permits.models import Permit
from permits.services.permit import amendments
from permits.terms import Terms
from reviews.answers import Answers
from reviews.approval import Approval
from reviews.kinds import register
from reviews.kinds.base import Approving, PermitChange, request_step
from reviews.models import Application
from reviews.questions import Question
from reviews.steps import DOCUMENTS

# fmt: off
REQUEST = request_step(
    "What should change, and why?", "For example: rain held up the grading, and we need until fall.",
    Question("requested_expiry", "day", "New expiry date", "Leave it blank if you need no more time. Month/day/year.",
             row="New expiry date asked for", place=-1),
)
# fmt: on


@register
class Amendment(PermitChange):
    key, label, purpose = Kind.AMENDMENT, "Permit amendment", "Ask for more time or other terms"
    steps = (REQUEST, DOCUMENTS)
    sets_terms = True

    def advice(self, permit: Permit) -> str:
        if not permit.expires_on:
            return super().advice(permit)
        last_day, today = last_day_to_amend(permit.expires_on, law()), clock.today()
        runs = f"The permit {'ran' if permit.expires_on < today else 'runs'} through {long_date(permit.expires_on)}."
        if last_day < today:
            return f"{runs} A request received after {long_date(last_day)} is marked late, but still reviewed."
        return f"{runs} Ask by {long_date(last_day)}."

    def check_request(self, permit: Permit, answers: Answers, today: date, *, online: bool) -> None:
        amendments.require_amendable(permit)
        if answers.requested_expiry and answers.requested_expiry <= today:
            raise Refused("Ask for a date after today.", field="requested_expiry")
        if answers.requested_expiry and permit.expires_on and answers.requested_expiry < permit.expires_on:
            told = f"The permit already runs until {long_date(permit.expires_on)}. Ask for a later date."
            raise Refused(told, field="requested_expiry")

    def is_late(self, permit: Permit, on: date) -> bool:
        return bool(permit.expires_on and on > last_day_to_amend(permit.expires_on, law()))

    def fitted(self, application: Application, approval: Approval) -> Approval:
        in_force = _terms_of(Permit.objects.get(pk=application.about_permit_id or 0))
        return super().fitted(application, approval).model_copy(update={"amends": in_force})

    def check(self, approving: Approving) -> None:
        super().check(approving)
        self.check_again(approving)
        case, terms = approving.application.case, approving.approval.terms
        if terms is None:
            raise Refused("Set the permit's expiry date.", field="expires_on")
        terms.check(case, approving.on)
        if (owing := balance(case)) > 0:
            raise Refused(f"{dollars(owing)} is due. An amendment needs its fee paid ({law().cite('amendment')}).")

    def check_again(self, approving: Approving) -> None:
        amendments.require_amendable(approving.permit)

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        permit, terms = approving.permit, approving.approval.terms
        return {"number": permit.number, "was_expiring": permit.expires_on, "expires_on": terms and terms.expires_on}

    def letter_facts_now(self, approving: Approving) -> dict[str, Any]:
        terms = _amended_terms(approving)
        changed = {"expires_on": terms.expires_on, "conditions": numbered(terms.special_conditions)}
        return self.letter_facts(approving) | changed

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        terms, why = _amended_terms(approving), "It was amended at the holder's request."
        amendments.apply_terms(approving.permit, terms, why, on=approving.on, actor=actor, now=now)


def _terms_of(permit: Permit) -> Terms | None:
    if not permit.expires_on:
        return None
    kept = {"special_conditions": permit.special_conditions, "engineer_waived": permit.engineer_waived}
    return Terms(expires_on=permit.expires_on, **kept)


def _amended_terms(approving: Approving) -> Terms:
    """What the approval changed, on top of the permit as it is now: the office may have amended it meanwhile."""
    decided, was, current = approving.approval.terms, approving.approval.amends, _terms_of(approving.permit)
    assert decided
    if current is None:
        return decided
    before = was.special_conditions if was else []
    kept = [each for each in decided.special_conditions if each in current.special_conditions or each not in before]
    added = [each for each in current.special_conditions if each not in (*before, *kept)]
    untouched = [
        name for name in ("expires_on", "engineer_waived") if was and getattr(was, name) == getattr(decided, name)
    ]
    changes = {name: getattr(current, name) for name in untouched}
    return decided.model_copy(update={**changes, "special_conditions": [*kept, *added]})
