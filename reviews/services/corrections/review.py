"""Correcting what was recorded during a review: answers, extensions, withdrawals, time and determinations."""

from datetime import date, datetime
from decimal import Decimal

from django.db.models import Max

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, REVIEWER, working_on
from cases.clock import day_of
from cases.corrections import Change, change_fields, mistaken, record_correction
from cases.formatting import count, long_date
from cases.letters import issuing
from cases.models import Letter
from cases.services.fees import account
from cases.timeline import true_date
from ordinance.screening import Need
from reviews.models import (
    Application,
    CommentRound,
    Determination,
    InformationRequest,
    ReviewPeriod,
    ReviewTime,
    Submission,
)
from reviews.models.application import OPEN
from reviews.services import drafts, fees, periods, permit_changes
from reviews.services.corrections.shared import letters_about, overwrite, recount
from reviews.services.guards import acting_on, require_open, require_undecided
from reviews.services.lapses import record_lapses, settle
from reviews.services.versions import Signature, freeze

State = Application.State


def correct_version(
    version: Submission, *, received_on: date | None, reason: str, confirmed: bool = False, actor: User, now: datetime
) -> None:
    """The day that a paper answer came. With no day it was entered by mistake, and the one before is put back."""
    with acting_on(version.application, actor=actor, now=now, needs=DESK) as application:
        require_undecided(application)
        version = application.submissions.get(pk=version.pk)
        if version.version == 1 or version.method != Submission.Method.PAPER:
            raise Refused("Only a later version that was keyed in from paper can be corrected here.")
        was, name = version.received_on, f"Version {version.version}"
        answered = application.requests.filter(agency="", answered_on=was)
        if application.submissions.filter(version__gt=1, received_on=was).exclude(pk=version.pk).exists():
            answered = answered.none()  # Something else came that day, and answers them still.
        if received_on:
            asked = answered.aggregate(day=Max("told_on"))["day"]
            true_date(received_on, now, field="received_on", not_before=asked or application.received_on)
            changes = [Change(f"{name} received", long_date(was), long_date(received_on))] * (received_on != was)
            overwrite(version, received_on=received_on)
        else:
            changes = [mistaken(name, f"Received {long_date(was)}")]
            _restore_the_one_before(application, version, actor, now)
        replies = CommentRound.objects.filter(letter__request__in=answered)
        replies.update(replied_on=received_on, **({} if received_on else {"reply": ""}))
        answered.update(answered_on=received_on)
        _finish(application, f"an answer on the {application.name}", changes, reason, confirmed, actor, now)


def _restore_the_one_before(application: Application, version: Submission, actor: User, now: datetime) -> None:
    if version != application.submission:
        raise Refused("A later version has come in, so this one is no longer under review.")
    earlier = application.submissions.get(version=version.version - 1)
    note = f"Version {version.version} was entered by mistake. This puts back version {earlier.version}."
    answers = earlier.answers.changed(
        {**drafts.people_on(application.case), "additions": list(earlier.answers.documents)}
    )
    freeze(
        application,
        answers,
        Signature(Submission.Method.PAPER),
        note=note,
        on=earlier.received_on,
        actor=actor,
        now=now,
    )


def correct_agency_answer(
    request: InformationRequest,
    *,
    answered_on: date | None,
    reason: str,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    """With no day, the agency has not answered."""
    with acting_on(request.application, actor=actor, now=now, needs=DESK) as application:
        require_open(application)
        request, label = application.requests.get(pk=request.pk), f"Answer from {request.agency}"
        if not (request.agency and (was := request.answered_on)):
            raise Refused("No answer from an agency is on record for that request.")
        true_date(answered_on, now, field="answered_on", not_before=request.told_on)
        changes = change_fields(request, {"answered_on": answered_on}, {"answered_on": label})
        changes = changes if answered_on else [mistaken(label, long_date(was))]
        _finish(application, f"the answer from {request.agency}", changes, reason, confirmed, actor, now)


def _finish(
    application: Application, what: str, changes: list[Change], reason: str, confirmed: bool, actor: User, now: datetime
) -> None:
    told = letters_about(application, "answer_receipt")
    if told and told[-1].is_waiting:
        issuing.take_out(told[-1], now)
    effect, repriced = recount(application, confirmed=confirmed, now=now), fees.assess_fee(application, now)
    # The applicant must hear of the clock, whichever letter last gave it.
    told += [*letters_about(application, "receipt"), *application.notices().sent()]
    record_correction(
        application.case,
        what,
        changes,
        reason=reason,
        told=told,
        effect=effect,
        owed_changed=repriced,
        actor=actor,
        now=now,
    )
    record_lapses(application.case, now)


def correct_extension(
    application: Application, *, until: date | None, reason: str, confirmed: bool = False, actor: User, now: datetime
) -> None:
    """With no day, there was no extension."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if application.state != State.APPROVED:
            require_open(application)
        if not (was := application.extended_to):
            raise Refused("No extension is on record.")
        assert application.received_on
        if until and not (application.received_on < until and until.year <= day_of(now).year + 1):
            raise Refused("Enter a date after it was filed, and no later than next year.", field="until")
        changes, effect = change_fields(application, {"extended_to": until}, {"extended_to": "Extended to"}), ""
        if application.state == State.IN_REVIEW:
            periods.count(application)
            effect = recount(application, confirmed=confirmed, now=now)
        changes = changes if until else [mistaken("Extension", f"To {long_date(was)}")]
        told = letters_about(application, "extension")
        record_correction(
            application.case, "the extension", changes, reason=reason, told=told, effect=effect, actor=actor, now=now
        )
        record_lapses(application.case, now)


def correct_withdrawal(
    application: Application, *, on: date | None, reason: str, confirmed: bool = False, actor: User, now: datetime
) -> None:
    """With no day it was never withdrawn, so its clock has been running all along."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        if application.state != State.WITHDRAWN or application.struck_on or not (was := application.decided_on):
            raise Refused("No withdrawal is on record.")
        if (permit := application.about_permit) and (
            not permit.is_open or permit_changes.pending(permit, application.kind)
        ):
            raise Refused("The permit has been closed, or the same change has been asked for again.")
        told = letters_about(application, "withdrawal")
        application.reinstate()
        if on is None:
            changes, effect = (
                [mistaken("Withdrawal", long_date(was))],
                recount(application, confirmed=confirmed, now=now),
            )
        else:
            periods.follow_requests(application, until=true_date(on, now, not_before=application.received_on))
            if application.has_legal_clock and application.state == State.IN_REVIEW and on > application.clock.due_on:
                raise Refused(
                    f"The review period ended on {long_date(application.clock.due_on)}, before that.", field="on"
                )
            periods.stop(application, on, ReviewPeriod.EndedBy.WITHDRAWAL)
            application.withdraw(on)
            application.save()
            changes, effect = [Change("Withdrawn", long_date(was), long_date(on))] * (on != was), ""
        what = f"the withdrawal of the {application.name}"
        record_correction(
            application.case, what, changes, reason=reason, told=told, effect=effect, actor=actor, now=now
        )
        record_lapses(application.case, now)


def correct_time(
    logged: ReviewTime,
    *,
    hours: Decimal | None,
    work: str = "",
    on: date | None = None,
    reason: str,
    actor: User,
    now: datetime,
) -> None:
    """Its charge is reversed. With `hours`, the time is logged afresh."""
    with acting_on(logged.application, actor=actor, now=now, needs=REVIEWER) as application:
        if not (current := application.review_time.filter(pk=logged.pk, struck_on=None).first()):
            raise Refused("That time has already been corrected.")
        case, was, entry = (
            application.case,
            _time_in_words(current.hours, current.work, current.worked_on),
            current.entry,
        )
        overwrite(current, struck_on=day_of(now))
        if entry and not case.account.filter(reverses=entry).exists():
            account.undo(entry, "the time was corrected", actor=actor, now=now)
        changes = [mistaken("Review time", was)]
        if hours is not None:
            fees.log_time(application, hours=hours, work=work, on=on, reviewer=current.reviewer, actor=actor, now=now)
            words = _time_in_words(hours, work, on or day_of(now))
            changes = [Change("Review time", was, words)] * (words != was)
        billed = case.letters.filter(kind="invoice", dated__gte=entry.happened_on) if entry else Letter.objects.none()
        record_correction(
            case,
            "review time",
            changes,
            reason=reason,
            told=billed,
            owed_changed=True,
            shared=bool(entry),
            actor=actor,
            now=now,
        )


def _time_in_words(hours: Decimal, work: str, on: date) -> str:
    return f"{count(hours, 'hour')} on {long_date(on)}: {work}"


def strike_determination(made: Determination, *, reason: str, actor: User, now: datetime) -> None:
    """An earlier determination, or else the thresholds, decide again."""
    settle(made.case, now)
    with working_on(made.case, actor=actor, needs=REVIEWER) as case:
        if not case.determinations.filter(pk=made.pk, struck_on=None).exists():
            raise Refused("That determination has already been struck.")
        overwrite(made, struck_on=day_of(now))
        repriced = [fees.assess_fee(application, now) for application in case.applications.filter(state__in=OPEN)]
        finding = f"{Need(made.need).label} is {'required' if made.applies else 'not required'}"
        record_correction(
            case,
            "a determination",
            [mistaken("Determination", finding)],
            reason=reason,
            told=letters_about(made, "determination") or case.letters.filter(kind="determination", subjects=None),
            owed_changed=any(repriced),
            actor=actor,
            now=now,
        )
