"""Staff's finding that a requirement does or does not reach a project, whatever the thresholds say."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import require_text
from cases.access import REVIEWER, working_on
from cases.law import law
from cases.letters import issuing
from cases.models import Case, Letter
from cases.timeline import record
from ordinance.screening import Determination, Need
from reviews.letters.common import say
from reviews.models.application import OPEN
from reviews.services.fees import assess_fee
from reviews.services.lapses import settle


def determine(case: Case, *, need: Need, applies: bool, reason: str, actor: User, now: datetime) -> Letter:
    settle(case, now)
    with working_on(case, actor=actor, needs=REVIEWER) as case:
        require_text(reason, "Give the reason for the determination.", field="reason")
        case.determinations.create(need=need, applies=applies, reason=reason)
        finding = f"{need.label} is {'required' if applies else 'not required'}"
        record(
            case, "determined", f"Determination: {finding.lower()}", detail=reason, actor=actor, now=now, shared=True
        )
        section = Determination(need, applies, reason).section(law())
        for application in case.applications.filter(state__in=OPEN):
            assess_fee(application, now)
        is_plan = need in (Need.EROSION_CONTROL, Need.STORMWATER_MANAGEMENT)
        text = say(
            "determination",
            finding=finding,
            applies=applies,
            needs_permit=applies and is_plan,
            needs_letter=applies and not is_plan,
            reason=reason,
            section=section,
        )
        return issuing.issue(case, text, actor=actor, now=now)
