"""Requests and decisions count from the day that they leave (195-7F), and go only while the application is open."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.letters.rules import checked, restate, when_sent, when_taken_out
from cases.letters.wording import Text
from cases.models import Letter
from reviews.approval import Approval
from reviews.kinds import KINDS
from reviews.kinds.base import Approving
from reviews.letters.common import facts_of
from reviews.letters.outcomes import with_what_is_owed
from reviews.models import Decision
from reviews.services import comments, notice_effects

_REQUESTS = ("request", "agency_request")
_REFUSALS = ("disapproval", "extension_refused")
_APPROVALS = tuple(f"{kind}_approval" for kind in KINDS)
NOTICES = (*_REQUESTS, *_REFUSALS, *_APPROVALS)


@when_sent(*NOTICES)
def _takes_effect(letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    if application := notice_effects.application_of(letter):
        notice_effects.take_effect(application, letter, on=on, actor=actor, now=now)


@when_taken_out(*NOTICES)
def _never_written(letter: Letter, now: datetime) -> None:
    """One that a lapse overtook stays on record, since it may prove to have gone in time."""
    if (application := notice_effects.application_of(letter)) and application.is_open:
        comments.take_out(letter)
        application.requests.filter(letter=letter).delete()
        application.decisions.filter(letter=letter).delete()


@checked(*_REQUESTS)
def _request(letter: Letter, now: datetime) -> Text | None:
    application = notice_effects.application_of(letter)
    return restate(letter, **facts_of(application)) if application and application.is_open else None


@checked(*_REFUSALS)
def _refusal(letter: Letter, now: datetime) -> Text | None:
    if not (application := notice_effects.application_of(letter)):
        return restate(letter)  # It tells of a review authority's answer, after our own letter was issued.
    if not application.is_open:
        return None
    text = restate(letter, **facts_of(application))
    return with_what_is_owed(text, application, None) if letter.kind == "disapproval" and letter.facts else text


@checked(*_APPROVALS)
def _approval(letter: Letter, now: datetime) -> Text | None:
    decision = Decision.objects.filter(letter=letter).select_related("application").first()
    if not decision or not (application := decision.application).is_open:
        return None
    approval = Approval.model_validate(decision.approval)
    approving = Approving(application, decision.submission, approval, day_of(now))
    if not application.has_legal_clock and not _can_still_be_granted(approving):
        return None
    if not letter.facts:
        return restate(letter)
    facts = facts_of(application) | application.legal_kind.letter_facts_now(approving)
    return with_what_is_owed(restate(letter, **facts), application, approval)


def _can_still_be_granted(approving: Approving) -> bool:
    """Silence approves none of these, so one can safely be decided again."""
    if approving.submission.pk != approving.application.submission_id:
        return False
    try:
        approving.application.legal_kind.check_again(approving)
    except Refused:
        return False
    return True
