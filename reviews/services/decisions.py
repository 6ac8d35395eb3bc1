"""Approving and disapproving (195-7F(2)(b), (3)(b))."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import REVIEWER
from cases.clock import day_of
from cases.law import law
from cases.letters import issuing
from cases.letters.sending import rehearse
from cases.letters.wording import Text
from cases.models import Letter
from cases.restore_pause import is_held
from cases.timeline import record
from ordinance.review import Kind
from reviews.approval import Approval
from reviews.kinds.base import Approving
from reviews.letters.common import authorities, facts_of, say
from reviews.letters.design import with_design
from reviews.letters.outcomes import approval_letter, disapproval_letter, with_what_is_owed
from reviews.models import Application, Comment
from reviews.services import comments
from reviews.services.guards import acting_on, require_open, require_undecided, require_version
from reviews.services.notice_effects import note_waiting

SITE_CONDITIONS = "site_conditions"


def approve(
    application: Application, *, approval: Approval, version: int | None = None, actor: User, now: datetime
) -> Letter:
    """Approves a permit or an exemption, issues a preliminary review letter, or certifies compliance."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        require_version(application, version)
        approval = application.legal_kind.fitted(application, approval)
        approving = Approving(application, application.filed, approval, day_of(now))
        application.legal_kind.check(approving)
        # A preliminary letter's conditions are requirements, which carry forward to the permit.
        required = approval.conditions if application.kind == Kind.PRELIMINARY_LETTER else ()
        remaining = comments.gather(application, required, actor, letter="approval")
        text = approval_letter(replace(approving, comments=remaining))
        text = with_design(with_what_is_owed(text, application, approval), application)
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
