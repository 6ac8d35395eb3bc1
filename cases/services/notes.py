"""Private notes, and messages between the applicant and the office."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import outbox
from cases.access import ANYONE_ON_CASE, STAFF, is_party, staff_on, working_on
from cases.formatting import listed, long_date
from cases.letters.wording import say
from cases.models import Case, Document, Event, OpenMessage
from cases.timeline import record, true_date


def add_note(case: Case, *, text: str, documents: Sequence[Document] = (), actor: User, now: datetime) -> Event:
    with working_on(case, actor=actor, needs=STAFF) as case:
        _require_content(text, documents)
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
    read_through: int | None = None,
) -> Event:
    """Moves no clock. With `received_on`, staff record what the applicant phoned in or mailed.

    The office's message answers those that wait, or only those up to the event `read_through`.
    """
    with working_on(case, actor=actor, needs=ANYONE_ON_CASE) as case:
        _require_content(text, documents)
        if case.opened_on is None:
            raise Refused("The office cannot see this case until you file. Until then, please call or write to us.")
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
            text=text.strip() or None,
            files=listed(document.name for document in documents) or None,
        )
        if from_office:
            case.open_messages.filter(event__lte=event.pk if read_through is None else read_through).delete()
            parties = User.objects.filter(parties__case=case, parties__ended_on=None)
            outbox.tell(parties, notice, case=case, now=now, for_staff=False, key=message_key(event))
        elif online:
            OpenMessage.objects.create(event=event, case=case)
            staff = staff_to_tell or staff_on(case, Role.CLERK, Role.REVIEWER)
            outbox.tell(staff, notice, case=case, now=now, for_staff=True)
        return event


def add_documents(
    case: Case,
    *,
    documents: Sequence[Document],
    label: str,
    private: bool,
    staff_to_tell: Sequence[User] = (),
    actor: User,
    now: datetime,
) -> Event:
    """They go with a note or a message, so that the other side hears of them and a wrong one can be struck."""
    with working_on(case, actor=actor, needs=ANYONE_ON_CASE) as case:
        if not documents:
            raise Refused("Choose a file.", field="documents")
        sent: dict[str, Any] = {"text": label, "documents": documents, "actor": actor, "now": now}
        if private:
            event = add_note(case, **sent)
        else:  # It answers no message that waits.
            event = send_message(case, **sent, staff_to_tell=staff_to_tell, read_through=0)
        event.documents.filter(label="").update(label=label)
        return event


def dismiss_message(message: OpenMessage, *, reason: str = "", actor: User, now: datetime) -> None:
    """For one that needs no answer here. Only staff see that, or why."""
    with working_on(message.case, actor=actor, needs=STAFF) as case:
        if not case.open_messages.filter(pk=message.pk).delete()[0]:
            raise Refused("This message has already been answered or dismissed.")
        summary = f"Message of {long_date(message.event.happened_on)} dismissed"
        record(case, "message_dismissed", summary, detail=reason, actor=actor, now=now)


def message_key(event: Event) -> str:
    return f"message:{event.pk}:"


def _require_content(text: str, documents: Sequence[Document]) -> None:
    if not (text.strip() or documents):
        raise Refused("Write something, or attach a file.", field="text")
