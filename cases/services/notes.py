"""Private notes, and messages between the applicant and the office."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import Role, User
from cases import outbox
from cases.access import ANYONE_ON_CASE, STAFF, is_party, staff_on, working_on
from cases.letters.wording import say
from cases.models import Case, Document, Event
from cases.timeline import record, true_date
from cases.words import listed


def add_note(case: Case, *, text: str, documents: Sequence[Document] = (), actor: User, now: datetime) -> Event:
    with working_on(case, actor=actor, needs=STAFF) as case:
        return record(case, "note", "Private note", detail=text, documents=documents, actor=actor, now=now)


def send_message(
    case: Case,
    *,
    text: str,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
    staff_to_tell: Sequence[User] = (),
    received_on: date | None = None,
) -> Event:
    """Moves no clock. With `received_on`, staff record what the applicant phoned in or mailed."""
    with working_on(case, actor=actor, needs=ANYONE_ON_CASE) as case:
        online = is_party(actor, case)
        from_office = not online and received_on is None
        event = record(
            case,
            "message",
            "Message from the office" if from_office else "Message to the office",
            detail=text,
            documents=documents,
            actor=actor,
            now=now,
            on=true_date(None if online else received_on, now, field="received_on"),
            shared=True,
        )
        notice = say(
            "message",
            case=case.number,
            project=case.name,
            sender=actor.name,
            text=text,
            files=listed(document.name for document in documents) or None,
        )
        if from_office:
            parties = User.objects.filter(parties__case=case, parties__ended_on=None)
            outbox.tell(parties, notice, case=case, now=now, for_staff=False)
        elif online:
            staff = staff_to_tell or staff_on(case, Role.CLERK, Role.REVIEWER)
            outbox.tell(staff, notice, case=case, now=now, for_staff=True)
        return event
