"""Approving and disapproving (195-7F(2)(b), (3)(b)), and staff determinations."""

from collections.abc import Sequence
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import REVIEWER, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters import issuing
from cases.letters.wording import Text
from cases.models import Case, Letter
from cases.timeline import record
from cases.words import listed
from ordinance import screening
from ordinance.review import Kind
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.letters.common import authorities, say
from reviews.letters.outcomes import approval_letter, disapproval_letter
from reviews.models import Application, ChecklistMark, Comment
from reviews.services import comments
from reviews.services.acting import acting_on, require_open, require_undecided
from reviews.services.effects import take_effect_if_sent
from reviews.services.fees import check_contribution
from reviews.services.lapses import settle, unsent_letters

SITE_CONDITIONS = "site_conditions"


def approve(application: Application, *, approval: Approval, actor: User, now: datetime) -> Letter:
    """Approves a permit or an exemption, issues a preliminary review letter, or certifies compliance."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        if application.kind == Kind.PERMIT:
            if approval.terms is None:
                raise Refused("Set the permit's expiry date.", field="expires_on")
            approval.terms.check(application.case, day_of(now))
        elif application.kind == Kind.CERTIFICATION:
            _check_certification(application)
        elif application.kind == Kind.TECHNICAL_EXEMPTION:
            _check_exemption(application, approval)
        remaining = comments.gather(application, (), actor)
        return _decide(application, approval_letter(application, approval, remaining), remaining, approval, actor, now)


def disapprove(
    application: Application, *, reasons: Sequence[str] = (), finding: str = "", actor: User, now: datetime
) -> Letter:
    """The written reasons are the open comments, and then `reasons`."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        if claims_site_conditions(application) and not finding:
            message = (
                "An exemption for site conditions must be approved if its criterion is met "
                f"({law().cite('exemption_must_approve')}). Say why it is not met."
            )
            raise Refused(message, field="finding")
        if not (given := comments.gather(application, reasons, actor)) and not finding:
            raise Refused("Give at least one written reason.", field="reasons")
        return _decide(application, disapproval_letter(application, given, finding), given, None, actor, now)


def claims_site_conditions(application: Application) -> bool:
    return application.kind == Kind.TECHNICAL_EXEMPTION and SITE_CONDITIONS in application.filed.answers.criteria


def take_back(application: Application, letter: Letter, *, actor: User, now: datetime) -> None:
    """Pulls a request or decision out of the print tray before it goes."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_open(application)
        if letter not in unsent_letters(application):
            raise Refused("That letter has already gone out.")
        issuing.cancel(letter)
        comments.take_out(letter)
        application.requests.filter(letter=letter).delete()
        application.decisions.filter(letter=letter).delete()
        record(application.case, "letter_taken_back", f"“{letter.title}” taken back unsent", actor=actor, now=now)


def determine(case: Case, *, need: screening.Need, applies: bool, reason: str, actor: User, now: datetime) -> Letter:
    settle(case, now)
    with working_on(case, actor=actor, needs=REVIEWER) as case:
        case.determinations.create(need=need, applies=applies, reason=reason)
        finding = f"{need.label} is {'required' if applies else 'not required'}"
        record(
            case, "determined", f"Determination: {finding.lower()}", detail=reason, actor=actor, now=now, shared=True
        )
        section = screening.Determination(need, applies, reason).section(law())
        text = say("determination", finding=finding, applies=applies, reason=reason, section=section)
        return issuing.issue(case, text, actor=actor, now=now)


def _decide(
    application: Application, text: Text, sent: Sequence[Comment], approval: Approval | None, actor: User, now: datetime
) -> Letter:
    letter = issuing.issue(
        application.case, text, also=authorities(application), stops_clock=True, actor=actor, now=now
    )
    comments.put_in(letter, sent)
    application.decisions.create(
        submission=application.filed,
        approves=approval is not None,
        approval=approval.model_dump(mode="json") if approval else {},
        letter=letter,
        decided_by=actor,
    )
    take_effect_if_sent(application, letter, actor=actor, now=now)
    return letter


def _check_certification(application: Application) -> None:
    """A certificate is for one version of the plat, so every item must have been checked against that version."""
    plat = application.filed.answers.documents.get("plat")
    if not plat:
        raise Refused("Add the plat or survey map to the application first: the certificate names the exact file.")
    passed = {
        mark.section
        for mark in application.marks.filter(mark__in=[ChecklistMark.Mark.MET, ChecklistMark.Mark.NOT_APPLICABLE])
        if mark.marked_in and mark.marked_in.answers.documents.get("plat") == plat
    }
    items = [item.section for group in assess(application).checklist for item in group.items]
    if unchecked := [section for section in items if section not in passed]:
        raise Refused(f"On the checklist, mark these met or not applicable for the current plat: {listed(unchecked)}.")


def _check_exemption(application: Application, approval: Approval) -> None:
    limit = law().figures["no_impact_area"]
    if not approval.criteria_met:
        raise Refused("Choose the criterion that the site meets.", field="criteria_met")
    if "no_impact" in approval.criteria_met and assess(application).scope.project.disturbed_sq_ft >= limit.value:
        raise Refused(f"{limit.section} is only for work under {limit}.", field="criteria_met")
    check_contribution(application, approval.watershed, approval.contribution)
