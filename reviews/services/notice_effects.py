"""A request or decision counts from the day the applicant is informed. Call inside the case's lock."""

from datetime import date, datetime

from accounts.models import User
from cases.letters import issuing
from cases.models import Letter
from cases.timeline import record
from reviews.approval import Approval
from reviews.kinds.base import Approving
from reviews.letters.receipts import answer_receipt, with_restart
from reviews.models import Application, CommentRound, Decision, InformationRequest, ReviewPeriod
from reviews.services import comments, periods
from reviews.services.contributions import post_contribution
from reviews.services.lapses import record_lapses

EndedBy = ReviewPeriod.EndedBy


def application_of(letter: Letter) -> Application | None:
    for model in (InformationRequest, Decision):
        if row := model.objects.filter(letter=letter).first():
            return row.application
    return None


def note_waiting(letter: Letter, *, actor: User, now: datetime) -> None:
    summary = f"“{letter.title}” written. It counts once it has left the office."
    record(letter.case, "letter_waiting", summary, letter=letter, actor=actor, now=now)


def take_effect(application: Application, letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    if request := application.requests.filter(letter=letter).first():
        request_counts(application, request, on=on, actor=actor, now=now)
    else:
        decision_counts(application, application.decisions.get(letter=letter), on=on, actor=actor, now=now)


def request_counts(
    application: Application, request: InformationRequest, *, on: date, actor: User, now: datetime
) -> None:
    periods.require_in_time(application, on)
    request.told_on = on
    request.save()
    case, restarted = application.case, periods.follow_requests(application)
    summary = f"Information requested from {request.agency or 'the applicant'}"
    record(case, "requested", summary, actor=actor, now=now, on=on, shared=True)
    if answered := request.answered_on:
        CommentRound.objects.filter(letter__request=request).update(replied_on=answered)
        summary, detail = "The version received that day was the answer", with_restart("", application, restarted)
        record(case, "answered", summary, detail=detail, actor=actor, now=now, on=answered, shared=True)
        if restarted:
            text = answer_receipt(application, answered, restarted=True)
            issuing.issue(case, text, about=[application, application.clock], actor=actor, now=now)
    record_lapses(case, now)


def decision_counts(application: Application, decision: Decision, *, on: date, actor: User, now: datetime) -> None:
    case, name = application.case, application.name.capitalize()
    decision.effective_on = on
    decision.save()
    periods.stop(application, on, EndedBy.DECISION)
    if decision.approves:
        application.approve(on)
        summary = application.legal_kind.approved_event or f"{name} approved"
    else:
        application.disapprove(on)
        summary = f"{name} disapproved"
    application.save()
    record(case, application.state, summary, actor=decision.decided_by, now=now, on=on, shared=True)
    if decision.approves:
        carry_out(application, decision, on=on, actor=actor, now=now)


def carry_out(application: Application, decision: Decision, *, on: date, actor: User, now: datetime) -> None:
    """Does what an approval grants."""
    approval = Approval.model_validate(decision.approval)
    comments.carry_requirements(application.case)
    post_contribution(application, approval.watershed, approval.contribution, actor=decision.decided_by, now=now)
    application.legal_kind.carry_out(Approving(application, decision.submission, approval, on), actor=actor, now=now)
