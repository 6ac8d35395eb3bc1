"""The few ways that a deadline moves. Each is recorded, and the applicant is told."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, REVIEWER, STAFF
from cases.clock import day_of
from cases.formatting import area, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.letters.wording import Text
from cases.models import Document, Letter
from cases.services.fees.account import with_balance
from cases.timeline import record, true_date
from reviews.assessment import assess
from reviews.kinds import KINDS
from reviews.letters.common import authorities, facts_of, say
from reviews.models import Application
from reviews.services import comments, decisions, periods
from reviews.services.fees import assess_fee, fee_of
from reviews.services.guards import acting_on, require_undecided
from reviews.services.lapses import record_lapses

State = Application.State


def correct(
    application: Application,
    *,
    kind: str,
    disturbed_sq_ft: Decimal,
    reason: str,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter | None:
    """Corrects the acreage or the kind, and recounts from the same day of receipt."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        require_undecided(application)
        require_text(reason, "Give the reason for the correction.", field="reason")
        if disturbed_sq_ft < 0:
            raise Refused("The area cannot be less than zero.", field="disturbed_sq_ft")
        if not (KINDS[kind].has_legal_clock and application.has_legal_clock):
            raise Refused("Only an application with a legal review period can be recounted, as another such kind.")
        if (kind, disturbed_sq_ft) == (application.kind, application.disturbed_sq_ft) and _counted_right(application):
            raise Refused("Nothing has changed. Enter what it should be.")
        was, was_area = application.name, application.disturbed_sq_ft
        if new_kind := kind != application.kind:
            application.waived, application.meeting_on = [], None  # Only a preliminary letter has these.
        if KINDS[kind].silence_approves:
            application.extended_to = None  # Extensions exist only under 195-7F(1).
        application.kind, application.corrected_sq_ft = kind, disturbed_sq_ft
        application.save()
        article = "an" if application.name[0] in "aeiou" else "a"
        summary = f"Corrected to {article} {application.name} disturbing {area(disturbed_sq_ft)}"
        detail = f"Was: {was}, disturbing {'an unknown area' if was_area is None else area(was_area)}\nWhy: {reason}"
        record(application.case, "corrected", summary, detail=detail, actor=actor, now=now, shared=True)
        repriced = assess_fee(application, now)
        comments.carry_requirements(application.case)

        letter, running = None, application.state == State.IN_REVIEW
        if running:
            was_due = application.clock.due_on
            periods.count(application, length=assess(application).review_length)
            letter = _announce(application, was_due, f"{summary}. {reason}", confirmed, actor, now, repriced=repriced)
        if new_kind and letter is None:
            # The date stands, but silence may now mean something other than what the receipt promised.
            facts = {"was": was, "reason": reason, "running": running, "fee": _new_fee(application, repriced)}
            text = say("kind_corrected", **facts_of(application), **facts)
            letter = _write(application, text, repriced=repriced, actor=actor, now=now)
        return letter or tell_of_correction(application, summary, reason, repriced=repriced, actor=actor, now=now)


def _counted_right(application: Application) -> bool:
    """A version that nobody asked for can change the area without a recount."""
    return application.state != State.IN_REVIEW or int(assess(application).review_length) == application.clock.length


def tell_of_correction(
    application: Application, what: str, reason: str, *, repriced: bool, actor: User, now: datetime
) -> Letter:
    facts = {"running": application.state == State.IN_REVIEW, "fee": _new_fee(application, repriced)}
    text = say("application_corrected", **facts_of(application), what=what, reason=reason, **facts)
    return _write(application, text, repriced=repriced, actor=actor, now=now)


def _new_fee(application: Application, repriced: bool) -> str | None:
    return (fee_of(application) or "nothing") if repriced else None


def _write(application: Application, text: Text, *, repriced: bool, actor: User, now: datetime) -> Letter:
    case, about = application.case, [application, application.clock]
    text = with_balance(text, case) if repriced else text
    return issue(case, text, about=about, also=authorities(application), actor=actor, now=now)


def apply_calendar(application: Application, *, confirmed: bool = False, actor: User, now: datetime) -> Letter | None:
    with acting_on(application, actor=actor, now=now, needs=STAFF) as application:
        if application.state != State.IN_REVIEW:
            return None
        was_due = application.clock.due_on
        periods.count(application)
        return _announce(
            application, was_due, "The office's calendar of working days has changed.", confirmed, actor, now
        )


def can_extend(application: Application) -> bool:
    """Only under 195-7F(1), and only after a notice that went out in time."""
    timely_notice = any(each.told_on for each in application.requests.all()) or application.state == State.APPROVED
    return (
        application.legal_kind.goes_to_authorities
        and timely_notice
        and (application.is_open or application.state == State.APPROVED)
    )


def record_extension(
    application: Application,
    *,
    authority: str,
    requested_on: date,
    until: date | None,
    note: str = "",
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Letter:
    """Records the review authority's answer to the applicant's request: more time, or without `until`, disapproval."""
    with acting_on(application, actor=actor, now=now, needs=DESK if until else REVIEWER) as application:
        if not can_extend(application):
            raise Refused(
                f"An extension needs a timely notice on a letter or certification ({law().cite('extension')})."
            )
        require_text(authority, "Name the review authority.", field="authority")
        case = application.case
        requested_on = true_date(requested_on, now, field="requested_on", not_before=application.received_on)
        asked = f"The applicant asked for more time on {long_date(requested_on)}."
        summary = f"{authority} extended the review to {long_date(until)}" if until else f"{authority} disapproved"
        detail = f"{asked} {note}".strip()
        record(case, "extension", summary, detail=detail, documents=documents, actor=actor, now=now, shared=True)
        if until is None:
            if application.is_open:
                return decisions.disapprove_for_authority(
                    application, authority=authority, note=note, actor=actor, now=now
                )
            text = say("extension_refused", **facts_of(application), authority=authority, note=note or None, ends=False)
            return issue(case, text, also=authorities(application), actor=actor, now=now)
        running = application.state == State.IN_REVIEW
        today = day_of(now)
        promised = max(application.clock.due_on if running else today, application.extended_to or today)
        if until <= promised or until.year > today.year + 1:
            raise Refused(f"Enter a date after {long_date(promised)}, and no later than next year.", field="until")
        application.extended_to = until
        application.save()
        if running:
            periods.count(application)
        text = say("extension", **facts_of(application), authority=authority, until=until, requested_on=requested_on)
        return issue(case, text, about=[application], also=authorities(application), actor=actor, now=now)


def _announce(
    application: Application,
    was_due: date,
    reason: str,
    confirmed: bool,
    actor: User,
    now: datetime,
    *,
    repriced: bool = False,
) -> Letter | None:
    case, due = application.case, application.clock.due_on
    if due == was_due:
        return None
    periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
    summary = f"Due date moved from {long_date(was_due)} to {long_date(due)}"
    record(case, "recounted", summary, detail=reason, actor=actor, now=now, shared=True)
    text = say(
        "recount",
        **facts_of(application),
        was_due=was_due,
        reason=reason,
        extended=application.clock.is_extended,
        fee=_new_fee(application, repriced),
    )
    letter = _write(application, text, repriced=repriced, actor=actor, now=now)
    record_lapses(case, now)
    return letter
