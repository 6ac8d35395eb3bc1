from datetime import date

from cases.fees import Quote
from cases.letters.wording import Text, item
from cases.services.account import how_to_pay
from cases.words import date_and_time, listed, long_date
from ordinance.review import Kind
from reviews.assessment import assess
from reviews.letters.common import facts_of, say
from reviews.models import Application, Submission


def signature_line(submission: Submission) -> str:
    if not submission.signer:
        return "Not signed"
    if submission.method == Submission.Method.ONLINE:
        when = f"online on {date_and_time(submission.recorded_at)}"
    else:
        when = f"on paper, {long_date(submission.signed_on)}" if submission.signed_on else "on paper"
    return f"{submission.signer} ({submission.capacity}), {when}"


def receipt(application: Application, fee: Quote) -> Text:
    filed = application.filed
    return say(
        "receipt",
        **facts_of(application),
        facts=[["Signed by", signature_line(filed)], ["Fee", str(fee)]],
        how_to_pay=how_to_pay() if fee.cents else None,
        answers=[row for _, rows in filed.summary for row in rows],
        needs_permit=application.has_legal_clock and application.kind != Kind.APPLICABILITY_EXEMPTION,
        changes_permit=application.legal_kind.changes_a_permit,
        late=application.late,
        asks_exemption=application.kind == Kind.APPLICABILITY_EXEMPTION,
        relies=assess(application).relies_on_parent_plan,
        statement=filed.statement or None,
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
