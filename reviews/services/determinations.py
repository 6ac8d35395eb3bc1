"""Staff's finding that a requirement does or does not reach a project, whatever the thresholds say."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters import issuing
from cases.models import Case, Letter
from cases.timeline import record
from ordinance.review import Kind
from ordinance.screening import Determination, Need
from reviews.letters.common import say, with_any_balance
from reviews.models import Application
from reviews.models.application import GRANTED, OPEN
from reviews.services.fees import assess_fee
from reviews.services.guards import acting_on
from reviews.services.lapses import settle


def determine(case: Case, *, need: Need, applies: bool, reason: str, actor: User, now: datetime) -> Letter:
    settle(case, now)
    with working_on(case, actor=actor, needs=REVIEWER) as case:
        require_text(reason, "Give the reason for the determination.", field="reason")
        made = case.determinations.create(need=need, applies=applies, reason=reason)
        finding = f"{need.label} is {'required' if applies else 'not required'}"
        record(
            case, "determined", f"Determination: {finding.lower()}", detail=reason, actor=actor, now=now, shared=True
        )
        section = Determination(need, applies, reason).section(law())
        repriced = [assess_fee(application, now) for application in case.applications.filter(state__in=OPEN)]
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
        return issuing.issue(
            case, with_any_balance(text, case, changed=any(repriced)), about=[made], actor=actor, now=now
        )


def find_no_contribution(application: Application, *, reason: str, actor: User, now: datetime) -> Letter:
    """The exemption's letter promised a bill, so the applicant is told that none is coming."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        if application.kind != Kind.TECHNICAL_EXEMPTION or application.state not in GRANTED:
            raise Refused("A contribution is owed only on a technical exemption that has been granted.")
        if not application.contribution_is_unsettled:
            raise Refused("The contribution has already been settled. A charge can be reversed on the account.")
        require_text(reason, "Say why none is due.", field="none_due")
        application.no_contribution_on = day_of(now)
        application.save()
        record(
            application.case, "determined", "No contribution is due", detail=reason, actor=actor, now=now, shared=True
        )
        text = say("no_contribution", granted_on=application.decided_on, reason=reason)
        return issuing.issue(application.case, text, about=[application], actor=actor, now=now)
