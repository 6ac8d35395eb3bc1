from datetime import date

from cases.fees import Quote
from cases.formatting import area, date_and_time, dollars, listed, long_date
from cases.letters.wording import Text, item
from cases.services.fees.account import balance, how_to_pay
from ordinance.review import Kind
from reviews.assessment import assess
from reviews.letters.common import facts_of, say
from reviews.models import Application, Submission
from reviews.models.application import GRANTED


def signature_line(submission: Submission) -> str:
    if not submission.signer:
        return "Not signed"
    if submission.method == Submission.Method.ONLINE:
        when = f"online on {date_and_time(submission.recorded_at)}"
    elif submission.method == Submission.Method.IN_PERSON:
        device = f"a device signed in as {submission.filed_by.name}"
        when = f"typed in person on {device}, on {date_and_time(submission.recorded_at)}"
    else:
        when = f"on paper, {long_date(submission.signed_on)}" if submission.signed_on else "on paper"
    return f"{submission.signer} ({submission.capacity}), {when}"


def receipt(application: Application, fee: Quote) -> Text:
    """True whenever it is made: once the first period has ended, it promises no date."""
    first, owing = application.submissions.earliest("version"), balance(application.case)
    running = application.state == Application.State.IN_REVIEW and application.periods.count() == 1
    facts = [["Signed by", signature_line(first)], ["Fee", str(fee)]]
    if first.method == Submission.Method.IN_PERSON:  # This letter is the only check that the owner was there.
        facts.insert(1, ["If you did not sign", "Tell us at once."])
    if owing != fee.cents:
        facts.append(["Due on your account", dollars(owing) if owing > 0 else "Nothing"])
    if application.corrected_sq_ft is not None:
        facts.append(["Ground disturbed, as we corrected it", area(application.corrected_sq_ft)])
    is_exemption, granted = application.kind == Kind.APPLICABILITY_EXEMPTION, application.state in GRANTED
    return say(
        "receipt",
        **facts_of(application) | ({} if running else {"due_on": None, "silence": None}),
        facts=facts,
        how_to_pay=how_to_pay() if owing > 0 else None,
        answers=[row for _, rows in first.summary for row in rows],
        needs_permit=application.has_legal_clock and not is_exemption and not application.permit_id,
        changes_permit=application.legal_kind.changes_a_permit and running,
        late=application.late,
        asks_exemption=is_exemption and not granted,
        relies=application.filed.relies_on_parent_plan and assess(application).relies_on_parent_plan,
        statement=first.statement or None,
    )


def answer_receipt(application: Application, on: date, *, restarted: bool, agency: str = "") -> Text:
    awaited = listed(dict.fromkeys(request.agency or "you" for request in application.open_requests()))
    version = application.submissions.filter(received_on=on).last() or application.filed
    documents = [] if agency else application.filed.documents.all()
    return say(
        "answer_receipt",
        **facts_of(application),
        what=f"the answer from {agency}" if agency else f"version {version.version} of your {application.name}",
        on=on,
        restarted=restarted,
        extended=restarted and application.clock.is_extended,
        unmoved=not restarted and not awaited,
        awaited=awaited or None,
        documents=[item(document.name, title=document.label) for document in documents],
    )


def with_restart(note: str, application: Application, restarted: bool) -> str:
    restart = f"A new review period started. Review due {long_date(application.clock.due_on)}."
    return f"{note}\n{restart}".strip() if restarted else note
