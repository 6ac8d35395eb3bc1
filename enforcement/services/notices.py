"""The notice of violation, and proof that it and the orders were served (195-13B)."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import FIELD, working_on
from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.models import Delivery, Document, Letter
from cases.timeline import record, true_date
from enforcement.letters.violations import about, say, schedule
from enforcement.models import Order, ReceiptCheck, Violation
from enforcement.models.violation import NOTICE
from enforcement.services.guards import acting_on, log, require_no_stay, write
from ordinance.review import Kind

SERVED = [NOTICE, *Order.Kind.values, "emergency_work", "citation"]
_NOT_APPLIED_FOR: dict[str, str] = {
    "no_permit": Kind.PERMIT.value,
    "no_preliminary_letter": Kind.PRELIMINARY_LETTER.value,
    "no_certification": Kind.CERTIFICATION.value,
}
BY_MAIL = [Delivery.How.MAILED, Delivery.How.CERTIFIED]


def write_notice(violation: Violation, *, actions: Sequence[tuple[str, date]], actor: User, now: datetime) -> Letter:
    """A later notice replaces the actions still outstanding, which is also how to allow more time."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_no_stay(violation)
        if not actions:
            raise Refused("A notice needs at least one remedial action and its date.")
        for text, due_on in actions:
            require_text(text, "Say what must be done by each date.", field=None)
            if due_on < day_of(now):
                raise Refused(f"{long_date(due_on)} has passed. Give each action a date from today on.")
        earlier = violation.letters.sent().filter(kind=NOTICE, canceled=False).last()
        violation.actions.outstanding().update(replaced=True)
        outbox.take_back(f"violation:{violation.pk}:")
        for text, due_on in actions:
            violation.actions.create(text=text, due_on=due_on, asks_for=_asks_for(violation, text))
        violation.write_notice()
        violation.save()
        log(violation, f"Notice of violation {violation.number} written", actor=actor, now=now)
        table = schedule(violation.actions.outstanding())
        notice = say(NOTICE, **about(violation), actions=table, earlier=earlier and earlier.dated)
        letter = write(violation, notice, serve=True, actor=actor, now=now)
        violation.actions.outstanding().update(notice=letter)
        return letter


def _asks_for(violation: Violation, text: str) -> str:
    """Staff write an action in their own words, so they are read once, here, and the answer is kept."""
    drafts = law().lists["prohibited_practices"]
    practice = next((key for key in _NOT_APPLIED_FOR if drafts[key].text.rstrip(".") in text), None)
    if not practice and re.match(r"\W*apply for\b", text, re.IGNORECASE):
        practice = violation.practice
    return _NOT_APPLIED_FOR.get(practice or "", "")


def must_be_served(letter: Letter) -> bool:
    return letter.kind in SERVED


def check_receipt(
    letter: Letter,
    *,
    how: str,
    received: bool,
    note: str = "",
    tracking_number: str = "",
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> ReceiptCheck:
    with working_on(letter.case, actor=actor, needs=FIELD) as case:
        delivery = letter.deliveries.get(is_addressee=True)
        if not must_be_served(letter) or delivery.how not in BY_MAIL:
            raise Refused("Receipt is checked once a notice, order or citation is recorded as mailed.")
        if how not in ReceiptCheck.How.values:
            raise Refused("Say how you checked.", field="how")
        if not received:
            require_text(note, "Say what you tried and what happened.", field="note")
        on = true_date(on, now, not_before=delivery.sent_on)
        # The print tray records many letters at once, and takes no tracking numbers.
        Delivery.objects.filter(pk=delivery.pk, tracking_number="").update(tracking_number=tracking_number)
        check = letter.receipt_checks.create(how=how, received=received, note=note, happened_on=on, actor=actor)
        check.documents.set(documents)
        summary = f"“{letter.title}” to {delivery.name}. {check}"
        record(case, "receipt_checked", summary, detail=note, documents=documents, on=on, actor=actor, now=now)
        return check
