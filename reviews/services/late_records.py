"""A notice that really went out in time but is not on record: the one way back from a lapse, or past a restore."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db import models

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, REVIEWER
from cases.formatting import long_date
from cases.letters import issuing
from cases.letters.sending import count_as_sent
from cases.models import Delivery, Document, Letter
from cases.restore_pause import is_held
from cases.services.fees.account import balance, with_balance
from cases.timeline import record, true_date
from permits.services.permit import issuance
from reviews.letters.common import authorities, facts_of, say
from reviews.models import Application, InformationRequest
from reviews.models.application import LAPSES
from reviews.services import notice_effects
from reviews.services.contributions import undo_contributions
from reviews.services.guards import acting_on, require_open
from reviews.services.out_of_order import note_answer


class Notice(models.TextChoices):
    """A notice written outside the portal."""

    REQUEST = "request", "A request for information"
    DISAPPROVAL = "disapproval", "A disapproval"
    APPROVAL = "approval", "An approval"


def overtaken_letters(application: Application) -> list[Letter]:
    """Letters that were still in the print tray when time ran out."""
    return list(application.notices().filter(canceled=True, sent_on=None))


def record_timely_notice(
    application: Application,
    *,
    notice: Notice | Letter,
    sent_on: date,
    reason: str,
    documents: Sequence[Document],
    answered: bool | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if application.state not in LAPSES:
            raise Refused("This application has not lapsed.")
        case, period, permit = application.case, application.clock, application.permit
        first = max(period.received_on, notice.dated) if isinstance(notice, Letter) else period.received_on
        if not first <= sent_on <= period.due_on:
            span = f"between {long_date(first)} and {long_date(period.due_on)}"
            raise Refused(f"The notice counts only if it went out {span}.", field="sent_on")
        require_text(reason, "Say why the notice was not recorded in time.", field="reason")
        if not documents:
            raise Refused("Attach the notice, or proof that it was sent.", field="documents")
        if isinstance(notice, Letter) and notice not in overtaken_letters(application):
            raise Refused("That letter is not one of this application's unsent notices.", field="notice")

        what = f"our letter “{notice.title}”" if isinstance(notice, Letter) else notice.label.lower()
        summary = f"Correction: {what} went out on {long_date(sent_on)}, within the review period"
        record(case, "lapse_corrected", summary, detail=reason, documents=documents, actor=actor, now=now, shared=True)
        owed = balance(case)
        undo_lapse(application, actor=actor, now=now)
        request = _request_behind(notice, application)
        if request and not request.agency:
            note_answer(request, on=sent_on, answered=answered)
        text = say(
            "lapse_correction",
            **facts_of(application),
            notice=what,
            sent_on=sent_on,
            reason=reason,
            permit=permit and permit.number,
            on_hold=request is not None and not request.answered_on,
        )
        text = with_balance(text, case) if balance(case) != owed else text
        letter = issuing.issue(case, text, about=[application], also=authorities(application), actor=actor, now=now)
        _count(application, notice, request, sent_on, actor, now)
        return letter


def undo_lapse(application: Application, *, actor: User, now: datetime) -> None:
    """Only for something that ended the period in time, which the caller then records. Call inside the lock."""
    if application.permit:
        issuance.void(application.permit, "The application was not approved by law.", actor=actor, now=now)
    undo_contributions(application, "the exemption was not approved by law", actor=actor, now=now)
    if application.lapse_letter:
        issuing.take_out(application.lapse_letter, now)
    application.correct_lapse()
    application.save()
    period = application.clock
    period.ended_on, period.ended_by = None, ""
    period.save()


def _request_behind(notice: Notice | Letter, application: Application) -> InformationRequest | None:
    if isinstance(notice, Letter):
        return application.requests.filter(letter=notice).first()
    return application.requests.create() if notice == Notice.REQUEST else None


def record_lost_notice(
    application: Application,
    *,
    notice: Notice,
    sent_on: date,
    reason: str,
    documents: Sequence[Document] = (),
    answered: bool | None = None,
    actor: User,
    now: datetime,
) -> None:
    """One that went out after the backup. No lapse has been recorded, so there is nothing to undo or to tell."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if not is_held():
            raise Refused("This is only for an office that has been restored and not yet released.")
        require_open(application)
        if not application.has_legal_clock:
            raise Refused("This application has no legal deadline. Decide it again in the usual way.")
        period = application.clock
        true_date(sent_on, now, field="sent_on", not_before=period.received_on)
        if application.state == Application.State.IN_REVIEW and sent_on > period.due_on:
            raise Refused(f"The notice counts only if it went out by {long_date(period.due_on)}.", field="sent_on")
        require_text(reason, "Say what the notice said.", field="reason")
        if notice != Notice.REQUEST and not documents and not REVIEWER.allows(actor, application.case):
            raise Refused("Attach a copy. Only a reviewer can enter a decision without one.", field="documents")
        summary = f"Entered again after a restore: {notice.label.lower()} went out on {long_date(sent_on)}"
        case = application.case
        record(case, "notice_reentered", summary, detail=reason, documents=documents, actor=actor, now=now, shared=True)
        if request := _request_behind(notice, application):
            note_answer(request, on=sent_on, answered=answered)
        _count(application, notice, request, sent_on, actor, now)


def _count(
    application: Application,
    notice: Notice | Letter,
    request: InformationRequest | None,
    on: date,
    actor: User,
    now: datetime,
) -> None:
    if isinstance(notice, Letter):
        notice.canceled = False
        notice.save(update_fields=["canceled"])
        for copy in notice.deliveries.filter(is_addressee=False, party__ended_on=None):
            copy.start_again()
            copy.save()
        count_as_sent(notice.addressed, how=Delivery.How.MAILED, on=on, actor=actor, now=now)
    elif request:
        notice_effects.request_counts(application, request, on=on, actor=actor, now=now)
    else:
        decision = application.decisions.create(
            submission=application.filed, approves=notice == Notice.APPROVAL, decided_by=actor
        )
        notice_effects.decision_counts(application, decision, on=on, actor=actor, now=now)
