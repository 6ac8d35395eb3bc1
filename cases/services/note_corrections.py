"""Correcting a note, a message or a hold."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import DESK, STAFF, working_on
from cases.clock import day_of
from cases.corrections import Change, change_fields, mistaken, record_correction
from cases.formatting import long_date
from cases.letters.wording import say
from cases.models import Audience, Document, Event, Hold
from cases.services.notes import message_key
from cases.timeline import record

KINDS = ("note", "message")


def reword(event: Event, *, text: str, reason: str, actor: User, now: datetime) -> None:
    """A private note. A message has been read, so it is withdrawn and sent again instead."""
    with working_on(event.case, actor=actor, needs=STAFF) as case:
        event = _standing(event)
        require_text(text, "Write the note.", field="text")
        changes = [Change("Note", event.detail, text)] if text != event.detail else []
        record_correction(case, _named(event), changes, reason=reason, shared=False, actor=actor, now=now)
        event.strike(day_of(now))
        files = list(event.documents.all())
        record(
            case, event.kind, event.summary, detail=text, documents=files, on=event.happened_on, actor=actor, now=now
        )


def strike(event: Event, *, reason: str, actor: User, now: datetime) -> None:
    """It may be someone else's business, so neither its words nor its files stay in the applicant's sight."""
    with working_on(event.case, actor=actor, needs=STAFF) as case:
        event = _standing(event)
        shared, on = event.audience == Audience.EVERYONE, event.happened_on
        change = mistaken(event.summary, f"dated {long_date(on)}")
        record_correction(case, _named(event), [change], reason=reason, shared=shared, actor=actor, now=now)
        event.strike(day_of(now))
        case.open_messages.filter(event=event).delete()
        used_elsewhere = Event.objects.filter(case=case, audience=Audience.EVERYONE).values("documents")
        only_here = event.documents.filter(label="").exclude(pk__in=used_elsewhere.exclude(documents=None))
        Document.objects.filter(pk__in=only_here).update(audience=Audience.STAFF)
        outbox.take_back(message_key(event))
        if shared:
            emailed = User.objects.filter(
                pk__in=case.mail.filter(key__startswith=message_key(event), for_staff=False).values("user")
            )
            outbox.tell(emailed, say("message_withdrawn", case=case.number, on=on), case=case, now=now, for_staff=False)


def correct_hold(hold: Hold, *, grounds: str, reason: str, actor: User, now: datetime) -> None:
    with working_on(hold.case, actor=actor, needs=DESK) as case:
        if not (current := case.holds.filter(pk=hold.pk, lifted_on=None, lifts_itself=False).first()):
            raise Refused("This hold has been lifted, or is not one that staff placed.")
        require_text(grounds, "Give the reason for the hold.", field="grounds")
        changes = change_fields(current, {"reason": grounds}, {"reason": "Reason for the hold"})
        record_correction(case, "a hold", changes, reason=reason, actor=actor, now=now)


def _standing(event: Event) -> Event:
    if not (current := Event.objects.filter(pk=event.pk, kind__in=KINDS, struck_on=None).first()):
        raise Refused("This has already been corrected.")
    return current


def _named(event: Event) -> str:
    return f"a {event.kind} of {long_date(event.happened_on)}"
