"""Filing an application, online or on paper, and withdrawing it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from django.db import transaction

from accounts.models import Role, User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases.access import APPLICANT, APPLICANT_OR_DESK, DESK, is_party, working_on
from cases.clock import day_of
from cases.formatting import listed, long_date
from cases.law import law
from cases.letters import issuing
from cases.models import Case, Document, Invitation
from cases.services import sites
from cases.services.accounts import invitations
from cases.timeline import record, true_date
from ordinance.review import Kind, is_between_clauses
from reviews import slips
from reviews.answers import Answers
from reviews.assessment import assess
from reviews.letters.common import authorities, facts_of, say, statement, with_any_balance
from reviews.letters.receipts import receipt
from reviews.models import Application, ReviewPeriod, Submission, WorkingCopy
from reviews.models.application import LAPSES
from reviews.services import agreements, comments, drafts, periods
from reviews.services.fees import assess_fee, fee_of, quote_for
from reviews.services.guards import acting_on, require_open_or_own_draft
from reviews.services.lapses import record_lapses, settle
from reviews.services.late_records import undo_lapse
from reviews.services.staff_notices import tell_staff
from reviews.services.versions import Signature, describe_case, freeze
from reviews.steps import Step, steps_for

State, Method = Application.State, Submission.Method
AS_REPRESENTATIVE = "Landowner's authorized representative"


def unfinished_steps(copy: WorkingCopy) -> list[Step]:
    found = assess(copy.application, drafts.working_answers(copy))
    return [step for step in steps_for(found) if step.key in copy.typed or not step.is_done(found)]


def statement_for(application: Application) -> str:
    """What the signer agrees to."""
    preparers = application.case.parties.filter(ended_on=None).exclude(user=None).exclude(role="owner")
    return statement([party.name for party in preparers], legal=application.has_legal_clock)


def capacities(application: Application, answers: Answers, actor: User) -> tuple[str, ...]:
    """How this user may sign online. The landowner signs first; after that a representative may (195-5)."""
    owner = application.case.owner
    if owner and owner.user == actor:
        return _owner_capacities(answers)
    signed = Submission.objects.filter(application__case=application.case).exclude(signer="")
    return (AS_REPRESENTATIVE,) if signed.exists() else ()


def capacities_in_person(application: Application, answers: Answers, actor: User) -> tuple[str, ...]:
    """How a landowner with no account on the case may sign on this user's device."""
    owner = application.case.owner
    return () if (owner and owner.user_id) or capacities(application, answers, actor) else _owner_capacities(answers)


def _owner_capacities(answers: Answers) -> tuple[str, ...]:
    kind = law().lists["owners"].get(answers.owner_type)
    return kind.choices if kind else ()


def submit(
    application: Application,
    *,
    signature: Signature,
    seen: str = "",
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Application:
    """Submitting twice files once. `seen` is the `drafts.fingerprint` of the answers that the signer was shown.

    With a form signed on paper, it is the code printed on that form.
    """
    with acting_on(application, actor=actor, now=now, needs=APPLICANT) as application:
        if application.submission:
            return application
        if application.state != State.DRAFT:
            raise Refused("This draft was discarded.")
        copy = drafts.working_copy(application, actor)
        if unfinished := unfinished_steps(copy):
            raise Refused(f"Finish these parts first: {listed(step.title for step in unfinished)}.")
        online = signature.method in (Method.ONLINE, Method.IN_PERSON)
        if online and seen and seen != drafts.fingerprint(copy):
            raise Refused("The answers changed after you opened this page. Check them again before you sign.")
        answers = drafts.working_answers(copy)
        if signature.method == Method.ONLINE:
            allowed = capacities(application, answers, actor)
        elif signature.method == Method.IN_PERSON:
            allowed = capacities_in_person(application, answers, actor)
            if signature.signer.casefold() == actor.name.casefold() != answers.owner.name.casefold():
                raise Refused("The landowner must type their own name here. You cannot sign for them.", field="signer")
            # Nothing shows that the address on the case is the landowner's, so it gets no letters and no way in.
            signature = replace(signature, consents_to_email=False)
            invitations.end_invitations(Invitation.objects.filter(party=application.case.owner))
        elif signature.method == Method.SIGNED_FORM and signature.forms:
            allowed = _owner_capacities(answers)
        else:
            raise Refused("Attach the form that the landowner signed.", field="forms")
        if signature.capacity not in allowed:
            raise Refused(f"The landowner must sign this application ({law().cite('signer')}).", field="capacity")
        slips.require_signature(signature.signer, "Enter the full name of the person who signs.")
        if application.kind == Kind.TECHNICAL_EXEMPTION and (beyond := slips.beyond_an_exemption(answers.provisions)):
            raise Refused(beyond)
        drafts.take_documents(application.case, (form.pk for form in signature.forms), actor)
        if not online and re.sub(r"\D", "", seen) != drafts.form_code(copy):
            raise Refused(
                "That is not the code of the form as it is now. If the answers have changed since it was printed, "
                "print it again for the landowner to sign.",
                field="code",
            )
        signed_on = true_date(None if online else signature.signed_on, now, field="signed_on")
        if not confirmed and (doubt := slips.signed_long_ago(signed_on, day_of(now))):
            raise NeedsConfirmation(doubt)
        signature = replace(signature, signed_on=signed_on, statement=statement_for(application))
        copy.delete()
        receive(application, answers, signature, on=day_of(now), confirmed=False, actor=actor, now=now)
        return application


def file_on_paper(
    kind: str,
    answers: Answers,
    *,
    signature: Signature,
    received_on: date,
    case: Case | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Application:
    """The clock runs from the true day of receipt, however incomplete the filing is."""
    drafts.require_offered(kind)
    received_on = true_date(received_on, now, field="received_on")
    if signature.signed_on and true_date(signature.signed_on, now, field="signed_on") > received_on:
        raise Refused("The form cannot have been signed after it came in.", field="signed_on")
    if case:
        settle(case, now)
    with transaction.atomic():
        new = case is None
        case = case or open_case(answers, on=received_on, actor=actor, now=now)
        with working_on(case, actor=actor, needs=DESK) as case:
            revises = case.applications.filter(kind=kind).exclude(submission=None).last()
            application = case.applications.create(
                kind=kind, revises=revises if revises and revises.state == State.DISAPPROVED else None
            )
            receive(application, answers, signature, on=received_on, confirmed=confirmed, actor=actor, now=now)
            if new:
                invitations.offer_claim_code(case, actor=actor, now=now)
            return case.applications.get(pk=application.pk)


def open_case(answers: Answers, *, on: date | None = None, actor: User, now: datetime) -> Case:
    """A case that staff start: for a paper filing, or for a determination before anyone has applied."""
    DESK.require(actor)
    require_text(answers.owner.name, "Enter the landowner's name, so that we have someone to write to.", field=None)
    with transaction.atomic():
        case, on = sites.new_case(now), true_date(on, now)
        describe_case(case, answers, on)
        record(case, "opened", "Case opened by the office", actor=actor, now=now, on=on)
        return case


def receive(
    application: Application,
    answers: Answers,
    signature: Signature,
    *,
    on: date,
    confirmed: bool,
    actor: User,
    now: datetime,
) -> None:
    """Freezes the first version, starts the clock and sends the receipt. Call inside the case's lock."""
    case = application.case
    submission = freeze(application, answers, signature, on=on, actor=actor, now=now)
    application.submit(on)
    periods.start(application, on, assess(application).review_length)
    periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
    how = f"on paper, keyed in by {actor.name}" if signature.method == Method.PAPER else "online"
    where = f", in person on a device signed in as {actor.name}" if signature.method == Method.IN_PERSON else ""
    signed = f"Signed by {submission.signer} ({submission.capacity}){where}. " if submission.signer else "Not signed. "
    record(
        case,
        "received",
        f"{application.name.capitalize()} received {how}",
        detail=f"{signed}Review due {long_date(application.clock.due_on)}.{' Filed late.' if application.late else ''}",
        actor=actor,
        now=now,
        on=on,
        shared=True,
    )
    assess_fee(application, now)
    agreements.take_up(application, now)
    comments.carry_requirements(case)
    issuing.issue(case, receipt(application, quote_for(application)), about=[application], actor=actor, now=now)
    tell_staff(application, "filing_notice", now=now, also=(Role.CLERK,), but=actor, safer=safer_due_date(application))
    record_lapses(case, now)


def safer_due_date(application: Application) -> date | None:
    """Neither clause covers exactly one acre, so staff are advised to keep to the shorter period."""
    if not is_between_clauses(application.kind, assess(application).scope.project, law()):
        return None
    period = application.clock
    return period.calendar.add_working_days(period.received_on, int(law().figures["short_review"]))


def withdraw(
    application: Application,
    *,
    reason: str = "",
    on: date | None = None,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    """One that came on paper within the review period counts, even if a lapse was recorded before it was keyed in."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        case, permit = application.case, application.permit
        on = true_date(None if is_party(actor, case) else on, now, not_before=application.received_on)
        if had_lapsed := application.state in LAPSES and on <= application.clock.due_on:
            if not documents:
                raise Refused("Attach their letter, which shows that they withdrew in time.", field="documents")
            if not confirmed:
                raise NeedsConfirmation(
                    f"This undoes the lapse{f' and voids permit {permit.number}' if permit else ''}."
                )
            undo_lapse(application, actor=actor, now=now)
        require_open_or_own_draft(application, actor)
        periods.stop(application, on, ReviewPeriod.EndedBy.WITHDRAWAL)
        application.withdraw(on)
        application.save()
        if application.submission is None:
            return
        summary = f"{application.name.capitalize()} withdrawn"
        record(case, "withdrawn", summary, detail=reason, documents=documents, actor=actor, now=now, on=on, shared=True)
        undone = {"had_lapsed": had_lapsed, "permit": permit and permit.number}
        text = with_any_balance(
            say("withdrawal", **facts_of(application), on=on, fee=fee_of(application), **undone), case
        )
        issuing.issue(case, text, about=[application], also=authorities(application), actor=actor, now=now)
        tell_staff(application, "withdrawal_notice", now=now, but=actor)
