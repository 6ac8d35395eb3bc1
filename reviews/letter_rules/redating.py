"""A request or decision was recorded as sent on the wrong day, or had not gone at all."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.formatting import long_date
from cases.letters import issuing
from cases.letters.rules import when_redated
from cases.models import Letter
from ordinance.review import Kind
from permits.models import Permit
from permits.services.assurances.corrections import redate_part
from reviews.letter_rules.clock import NOTICES
from reviews.models import Application, Decision, InformationRequest, ReviewPeriod
from reviews.services import periods
from reviews.services.lapses import record_lapses
from reviews.services.notice_effects import application_of

_GONE_ON = "The case has gone on since, and that would change how it came out. Record the facts in a note instead."


@when_redated(*NOTICES)
def _redate(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    if request := InformationRequest.objects.filter(letter=letter).first():
        _request(request, letter.sent_on, was)
    elif decision := Decision.objects.filter(letter=letter).first():
        _decision(decision, letter, was, now)
        _what_it_moved(decision, was, actor, now)
    if application := application_of(letter):
        periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
    record_lapses(letter.case, now)


def _request(request: InformationRequest, on: date | None, was: date) -> None:
    application = request.application
    if request.answered_on and (on is None or on > request.answered_on):
        raise Refused(f"It was answered on {long_date(request.answered_on)}, so it had gone by then.")
    request.told_on = on
    request.save()
    if application.is_open:
        periods.follow_requests(application)
    else:
        _move_end(application, was, on, ReviewPeriod.EndedBy.REQUEST)


def _decision(decision: Decision, letter: Letter, was: date, now: datetime) -> None:
    application, on = decision.application, letter.sent_on
    ran = application.clock.ended_by == ReviewPeriod.EndedBy.DECISION and application.has_legal_clock
    decision.effective_on = on
    if on and not (ran and on > application.clock.due_on):
        decision.save()
        _move_end(application, was, on, ReviewPeriod.EndedBy.DECISION)
        Application.objects.filter(pk=application.pk, decided_on=was).update(decided_on=on)
        if application.permit_id:
            Permit.objects.filter(pk=application.permit_id, approved_on=was, issued_on=None).update(approved_on=on)
        return
    if decision.approves:
        raise Refused("An approval stands once it is granted. If this one never arrived, record that it came back.")
    if application.state != Application.State.DISAPPROVED or application.revisions().exists() or letter.stayed:
        raise Refused(_GONE_ON)
    decision.effective_on = None
    decision.save()
    application.reopen()
    periods.follow_requests(application)
    if on:  # Too late to count.
        issuing.take_out(letter, now)


def _what_it_moved(decision: Decision, was: date, actor: User, now: datetime) -> None:
    application, on = decision.application, decision.effective_on
    if not (decision.approves and on and application.about_permit):
        return
    if application.kind == Kind.PARTIAL_RELEASE:
        redate_part(application.about_permit, was=was, on=on, actor=actor, now=now)
    elif application.kind == Kind.TRANSFER:
        raise Refused("The permit and its assurance changed hands on that day. Record the facts in a note instead.")


def _move_end(application: Application, was: date, on: date | None, by: ReviewPeriod.EndedBy) -> None:
    for period in application.periods.filter(ended_on=was, ended_by=by):
        if on is None or (application.has_legal_clock and on > period.due_on):
            raise Refused(_GONE_ON)
        period.ended_on = max(on, period.received_on)
        period.save()
