"""A holder's application to amend or transfer a permit, change its plans, or get part of the assurance back."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import is_party
from cases.clock import day_of
from cases.models import Document
from cases.timeline import record, true_date
from ordinance.review import Kind
from permits.models import Permit
from permits.services.guards import acting_on
from reviews.kinds import KINDS
from reviews.kinds.base import PermitChange
from reviews.models import Application, ReviewPeriod, Submission
from reviews.models.application import OPEN
from reviews.services import drafts, filing, periods
from reviews.services.lapses import settle
from reviews.services.versions import Signature
from reviews.slips import require_signature


def change_named(kind: str) -> PermitChange:
    if not isinstance(change := KINDS[kind], PermitChange):
        raise Refused(f"A {change.label.lower()} does not change a permit.")
    return change


def pending(permit: Permit, kind: str) -> Application | None:
    """A transfer covers every permit on the case."""
    on_case = permit.case.applications.filter(kind=kind, state__in=OPEN)
    return (on_case if kind == Kind.TRANSFER else on_case.filter(about_permit=permit)).first()


def apply_for(
    permit: Permit,
    kind: str,
    *,
    request: dict[str, Any],
    signer: str,
    received_on: date | None = None,
    forms: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Application:
    """Files at once, with no draft. `request` holds the answers for this kind, and any documents."""
    settle(permit.case, now)
    change = change_named(kind)
    with acting_on(permit, actor=actor, now=now, needs=change.filed_by) as permit:
        case = permit.case
        online = is_party(actor, case)
        on = true_date(None if online else received_on, now, field="received_on", not_before=permit.approved_on)
        answers = drafts.answers_so_far(case).changed({"documents": {}, **request})
        require_text(answers.change, "Say what you are asking for.", field="change")
        require_signature(signer, "Enter the name of the person who signs.")
        if pending(permit, kind):
            raise Refused(
                f"A {change.label.lower()} is already under review. Send changes to that one, or withdraw it."
            )
        change.check_request(permit, answers, day_of(now), online=online)
        drafts.take_documents(case, [*answers.document_ids, *(form.pk for form in forms)], actor)
        application = case.applications.create(kind=kind, about_permit=permit, late=change.is_late(permit, on))
        by_holder = not online or bool(case.owner and case.owner.user == actor)
        signature = Signature(
            Submission.Method.ONLINE if online else Submission.Method.PAPER,
            signer,
            "Permit holder" if by_holder else filing.AS_REPRESENTATIVE,
            on if online else None,
            filing.statement_for(application) if online else "",
            forms,
        )
        filing.receive(application, answers, signature, on=on, confirmed=False, actor=actor, now=now)
        return application


def end_overtaken(transfer: Application, *, on: date, actor: User, now: datetime) -> None:
    """The land passed by law while a sale was under review. Call inside the case's lock."""
    on = max(true_date(on, now), transfer.clock.received_on)
    periods.stop(transfer, on, ReviewPeriod.EndedBy.WITHDRAWAL)
    transfer.withdraw(on)
    transfer.save()
    summary = f"{transfer.name.capitalize()} ended, because the land passed to someone else by law"
    record(transfer.case, "withdrawn", summary, actor=actor, now=now, on=on, shared=True)
