"""Correcting a filing: the day that it came, who signed it, its area once granted, or that it never was one."""

from datetime import date, datetime
from decimal import Decimal

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK
from cases.clock import day_of
from cases.corrections import BLANK, Change, change_fields, mistaken, record_correction
from cases.formatting import area, long_date
from cases.letters import issuing
from cases.models import Letter
from cases.services.fees import account
from cases.timeline import true_date
from ordinance.working_days import ONE_DAY
from reviews.models import Application, ReviewPeriod, Submission
from reviews.models.application import GRANTED, LAPSES
from reviews.services import periods
from reviews.services.corrections.shared import letters_about, overwrite, recount
from reviews.services.fees import assess_fee
from reviews.services.guards import acting_on, require_open
from reviews.services.lapses import record_lapses
from reviews.services.permit_changes import change_named

State = Application.State


def came_on_paper(application: Application) -> bool:
    """Online, the day and the signature are the portal's own record."""
    return application.submissions.filter(version=1, method=Submission.Method.PAPER).exists()


def correct_filing(
    application: Application,
    *,
    received_on: date,
    signer: str,
    signed_on: date | None = None,
    reason: str,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if not came_on_paper(application) or application.struck_on:
            raise Refused("Only what was keyed in from paper can be corrected here.")
        case, first, effect, repriced = application.case, application.submissions.earliest("version"), "", False
        changes = [Change("Signed by", first.signer or "nobody", signer or "nobody")] if signer != first.signer else []
        if signed_on != first.signed_on:
            days = [long_date(day) if day else BLANK for day in (first.signed_on, signed_on)]
            changes.append(Change("Signed on", *days))
        if signed_on and signed_on > received_on:
            raise Refused("The form cannot have been signed after it came in.", field="signed_on")
        overwrite(first, signer=signer, signed_on=signed_on, capacity=first.capacity or ("Landowner" if signer else ""))
        if received_on != application.received_on:
            _require_possible(application, true_date(received_on, now, field="received_on"))
            changes += change_fields(application, {"received_on": received_on}, {"received_on": "Received"})
            overwrite(first, received_on=received_on)
            effect = _count_from_receipt(application, confirmed, now)
            repriced = assess_fee(application, now)  # By the schedule of that day.
        told = letters_about(application, "receipt", "deemed_approval", "may_proceed")
        record_correction(
            case,
            f"the {application.name}",
            changes,
            reason=reason,
            told=told,
            effect=effect,
            owed_changed=repriced,
            actor=actor,
            now=now,
        )
        record_lapses(case, now)


def _require_possible(application: Application, day: date) -> None:
    later = [
        *application.submissions.filter(version__gt=1).values_list("received_on", flat=True),
        *application.requests.values_list("told_on", flat=True),
        None if application.state in LAPSES else application.decided_on,
    ]
    if (acted := min(filter(None, later), default=day)) < day:
        raise Refused(f"The record shows that it was in hand by {long_date(acted)}.", field="received_on")
    if (permit := application.about_permit) and permit.approved_on > day:
        raise Refused(f"Its permit dates from {long_date(permit.approved_on)}.", field="received_on")


def _count_from_receipt(application: Application, confirmed: bool, now: datetime) -> str:
    period, day, permit = (
        application.periods.earliest("received_on", "pk"),
        application.received_on,
        application.about_permit,
    )
    assert day
    if application.is_open and permit and permit.expires_on:
        application.late = change_named(application.kind).is_late(permit, day)
    ran_out, period.received_on = period.ended_by == ReviewPeriod.EndedBy.LAPSE, day
    if ran_out:
        period.ended_on = max(day, period.due_on)
    periods.count(application, period=period)
    if period == application.period:
        application.period = period
    if ran_out:
        return _move_lapse(application, period, day_of(now))
    too_late = application.has_legal_clock and period.ended_on and period.ended_on > period.due_on
    if too_late and application.state == State.DISAPPROVED:
        _set_aside_disapproval(application, now)
    if application.is_open:
        return recount(application, confirmed=confirmed, now=now)
    application.save()
    return ""


def _move_lapse(application: Application, period: ReviewPeriod, today: date) -> str:
    if period.due_on >= today:
        raise Refused(
            "Counted from that day, the review period would still be running. One that has run out never reopens.",
            field="received_on",
        )
    period.ended_on, application.decided_on = period.due_on, period.due_on + ONE_DAY
    period.save()
    application.save()
    if permit := application.permit:
        permit.approved_on = permit.issued_on = period.due_on + ONE_DAY
        permit.save()
    return f"The review period ended on {long_date(period.due_on)}."


def _set_aside_disapproval(application: Application, now: datetime) -> None:
    """By the corrected date, the time had run out before we wrote."""
    if application.revisions().exclude(state=State.DRAFT).exists():
        raise Refused(
            "Counted from that day our disapproval was too late, but the application has been filed again. "
            "Record the withdrawal of the new one first.",
            field="received_on",
        )
    for decision in application.decisions.exclude(effective_on=None):
        decision.effective_on = None
        decision.save()
        if decision.letter:
            issuing.take_out(decision.letter, now)
    application.reopen()


def strike_filing(application: Application, *, reason: str, actor: User, now: datetime) -> None:
    """Such as one keyed in twice, or on the wrong case. Its charges are reversed."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        require_open(application)
        if not came_on_paper(application):
            raise Refused("The applicant filed this online, so only they can withdraw it.")
        case, today = application.case, day_of(now)
        periods.stop(application, today, ReviewPeriod.EndedBy.WITHDRAWAL)
        application.withdraw(today)
        application.struck_on = today
        application.save()
        times = application.review_time.filter(entry__reversal=None).select_related("entry")
        charges = [*application.fee_entries.filter(reversal=None), *(each.entry for each in times if each.entry)]
        for entry in charges:
            account.undo(entry, "the filing was entered by mistake", actor=actor, now=now)
        if not case.applications.filter(struck_on=None).exists() and not case.permits.exists():
            for letter in case.letters.waiting().filter(kind="claim_code"):
                issuing.take_out(letter, now)
        assert application.received_on
        record_correction(
            case,
            f"the {application.name}",
            [mistaken(application.name.capitalize(), f"Received {long_date(application.received_on)}")],
            reason=reason,
            told=Letter.objects.about(application),
            effect="No review period runs on it, and nothing is approved by it.",
            owed_changed=bool(charges),
            actor=actor,
            now=now,
        )


def correct_granted_area(
    application: Application, *, disturbed_sq_ft: Decimal, reason: str, actor: User, now: datetime
) -> None:
    """The decision and its dates stand. The fee, the reports and the duty to keep a log follow the area."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if application.state not in GRANTED or not application.has_legal_clock:
            raise Refused("This application has not been granted.")
        if disturbed_sq_ft < 0:
            raise Refused("The area cannot be less than zero.", field="disturbed_sq_ft")
        was = application.disturbed_sq_ft
        changes = [Change("Ground disturbed", "not known" if was is None else area(was), area(disturbed_sq_ft))]
        application.corrected_sq_ft = disturbed_sq_ft
        application.save()
        record_correction(
            application.case,
            f"the area of the {application.name}",
            changes if was != disturbed_sq_ft else [],
            reason=reason,
            told=[*letters_about(application, "receipt", "deemed_approval"), *application.notices().sent()],
            effect="The approval stands.",
            owed_changed=assess_fee(application, now),
            actor=actor,
            now=now,
        )
