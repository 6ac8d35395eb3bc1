"""Approving and disapproving (195-7F(2)(b), (3)(b))."""

from collections.abc import Sequence
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER
from cases.clock import day_of
from cases.formatting import listed
from cases.law import law
from cases.letters import issuing
from cases.letters.sending import rehearse
from cases.letters.wording import Text
from cases.models import Letter
from cases.restore_pause import is_held
from cases.timeline import record
from ordinance.review import Kind
from reviews import slips
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.letters.common import authorities, facts_of, say
from reviews.letters.design import with_design
from reviews.letters.outcomes import approval_letter, disapproval_letter, with_what_is_owed
from reviews.models import Application, ChecklistMark, Comment
from reviews.services import change_effects, comments, shoreland
from reviews.services.contributions import check_contribution
from reviews.services.guards import acting_on, require_open, require_undecided, require_version
from reviews.services.notice_effects import note_waiting

SITE_CONDITIONS = "site_conditions"
_EXEMPTIONS = (Kind.APPLICABILITY_EXEMPTION, Kind.TECHNICAL_EXEMPTION)


def approve(
    application: Application, *, approval: Approval, version: int | None = None, actor: User, now: datetime
) -> Letter:
    """Approves a permit or an exemption, issues a preliminary review letter, or certifies compliance."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        require_version(application, version)
        approval = _fitted(approval, application)
        if application.kind == Kind.PERMIT:
            if approval.terms is None:
                raise Refused("Set the permit's expiry date.", field="expires_on")
            approval.terms.check(application.case, day_of(now))
        elif application.kind == Kind.CERTIFICATION:
            _check_certification(application)
        elif application.kind == Kind.TECHNICAL_EXEMPTION:
            _check_exemption(application, approval)
        elif application.kind == Kind.SHORELAND:
            shoreland.check(application, approval)
        elif application.legal_kind.changes_a_permit:
            change_effects.check(application, application.filed, approval, day_of(now))
        if application.kind in _EXEMPTIONS:
            require_text(approval.provisions, "Say what the exemption is from.", field="provisions")
        # A preliminary letter's conditions are requirements, which carry forward to the permit.
        required = approval.conditions if application.kind == Kind.PRELIMINARY_LETTER else ()
        remaining = comments.gather(application, required, actor, letter="approval")
        text = with_design(
            with_what_is_owed(approval_letter(application, approval, remaining), application, approval), application
        )
        return _decide(application, text, remaining, approval, actor, now)


def disapprove(
    application: Application,
    *,
    reasons: Sequence[str] = (),
    finding: str = "",
    version: int | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    """The written reasons are the open comments, and then `reasons`."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        require_version(application, version)
        finding = finding.strip()
        if not claims_site_conditions(application):
            reasons, finding = [*reasons, finding], ""
        elif not finding:
            message = (
                "An exemption for site conditions must be approved if its criterion is met "
                f"({law().cite('exemption_must_approve')}). Say why it is not met."
            )
            raise Refused(message, field="finding")
        given = comments.gather(application, reasons, actor, letter="disapproval")
        if not finding and all(each.weight == Comment.Weight.RECOMMENDATION for each in given):
            raise Refused("Give at least one written reason.", field="reasons")
        text = with_design(
            with_what_is_owed(disapproval_letter(application, given, finding), application, None), application
        )
        return _decide(application, text, given, None, actor, now)


def disapprove_for_authority(
    application: Application, *, authority: str, note: str, actor: User, now: datetime
) -> Letter:
    """195-7F(1)(d)[2]. It is not our decision, so it carries none of our comments or checks. Call inside the lock."""
    require_undecided(application)
    text = say("extension_refused", **facts_of(application), authority=authority, note=note or None, ends=True)
    return _decide(application, text, [], None, actor, now)


def claims_site_conditions(application: Application) -> bool:
    return application.kind == Kind.TECHNICAL_EXEMPTION and SITE_CONDITIONS in application.filed.answers.criteria


def take_back(application: Application, letter: Letter, *, actor: User, now: datetime) -> None:
    """Pulls a request or decision out of the print tray before it goes."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_open(application)
        if letter not in application.unsent_letters():
            raise Refused("That letter has already gone out.")
        issuing.take_out(letter, now)
        record(application.case, "letter_taken_back", f"“{letter.title}” taken back unsent", actor=actor, now=now)


def _fitted(approval: Approval, application: Application) -> Approval:
    """Keeps the parts that this kind's letter prints, so that nothing takes effect unannounced."""
    changes: dict[str, object] = {}
    if application.kind not in (Kind.PERMIT, Kind.AMENDMENT):
        changes["terms"] = None
    elif terms := approval.terms:
        conditions = list(dict.fromkeys([*terms.special_conditions, *approval.conditions]))
        changes["terms"] = terms.model_copy(update={"special_conditions": conditions})
    if application.kind == Kind.AMENDMENT:
        changes["amends"] = change_effects.terms_in_force(application)
    if application.kind != Kind.TECHNICAL_EXEMPTION:
        changes["contribution"] = []
    if application.kind in _EXEMPTIONS:
        changes["provisions"] = approval.provisions.strip() or application.filed.answers.provisions
    return approval.model_copy(update=changes)


def _decide(
    application: Application, text: Text, sent: Sequence[Comment], approval: Approval | None, actor: User, now: datetime
) -> Letter:
    letter = issuing.issue(
        application.case,
        text,
        about=[application],
        also=authorities(application),
        stops_clock=True,
        actor=actor,
        now=now,
    )
    comments.put_in(letter, sent)
    application.decisions.create(
        submission=application.filed,
        approves=approval is not None,
        approval=approval.model_dump(mode="json") if approval else {},
        letter=letter,
        decided_by=actor,
    )
    if is_held() or (approval and application.legal_kind.changes_a_permit):
        rehearse(letter, actor=actor, now=now)  # Whatever would refuse it days from now should refuse it now.
    note_waiting(letter, actor=actor, now=now)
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
    if beyond := slips.beyond_an_exemption(approval.provisions):
        raise Refused(beyond, field="provisions")
    if not approval.criteria_met or not set(approval.criteria_met) <= set(law().lists["exemption_criteria"]):
        raise Refused("Choose the criterion that the site meets.", field="criteria_met")
    if "no_impact" in approval.criteria_met and application.disturbed_sq_ft is None:
        raise Refused(f"{limit.section} is only for work under {limit}. Enter the area first.", field="criteria_met")
    if "no_impact" in approval.criteria_met and assess(application).scope.project.disturbed_sq_ft >= limit.value:
        raise Refused(f"{limit.section} is only for work under {limit}.", field="criteria_met")
    check_contribution(application, approval.watershed, approval.contribution)
