"""Puts each copy of a letter on its way, by email or through the print tray. Call inside the case's lock."""

from datetime import datetime

from django_fsm import can_proceed

from cases import outbox
from cases.letters.rules import takes_effect
from cases.letters.wording import plain_text, say
from cases.models import Delivery, Mail, Office


def route(delivery: Delivery, now: datetime, *, replaces: bool = False) -> None:
    """`replaces` says that the reader has an earlier email of this letter."""
    letter, office = delivery.letter, Office.load()
    online = bool(delivery.email) and office.mail_tested
    if letter.stops_clock and letter.is_waiting and not delivery.is_addressee and not (delivery.party and online):
        return
    delivery.email_counts &= online
    if online:
        email(delivery, now, replaces=replaces)
    if delivery.email_counts and not office.held_since:
        delivery.start_emailing()
    else:
        delivery.put_in_tray()
    delivery.save()


def email(delivery: Delivery, now: datetime, *, replaces: bool = False) -> None:
    letter, party = delivery.letter, delivery.party
    delivery.mail = outbox.queue(
        delivery.email,
        f"{letter.case.number}: {letter.title}",
        body_of(delivery, replaces=replaces),
        now=now,
        case=letter.case,
        letter=letter,
        user=party.user if party and not party.ended_on else None,
    )


def body_of(delivery: Delivery, *, replaces: bool = False) -> str:
    letter, party = delivery.letter, delivery.party
    opening = letter.content["salutation"] if delivery.is_addressee else say.phrase("greetings", "emailed_copy")
    parts = [
        replaces and say.phrase("early_copy", "remade"),
        opening,
        "\n".join(f"{label}: {value}" for label, value in letter.content["regarding"]),
        plain_text(letter.content["blocks"]),
        party and party.user_id and outbox.case_link(letter.case),
    ]
    return "\n\n".join(str(part) for part in parts if part)


def early_notice(mail: Mail) -> str:
    """What heads an email that goes ahead of the copy that counts. Only known as it leaves."""
    delivery = Delivery.objects.filter(mail=mail).select_related("letter").first()
    if not delivery or not delivery.letter.is_waiting or (delivery.is_addressee and delivery.email_counts):
        return ""
    return f"{say.phrase('early_copy', 'not_in_effect')}\n\n" if takes_effect(delivery.letter) else ""


def has_by_email(delivery: Delivery) -> bool:
    """An email that the postman is handing over cannot be called back, and one left unanswered may have arrived."""
    if not (mail := delivery.mail):
        return False
    may_have_gone = bool(mail.leased_until) or mail.stop == Mail.Stop.UNANSWERED
    return mail.state == Mail.State.SENT or (mail.state == Mail.State.QUEUED and may_have_gone)


def tell_taken_out(delivery: Delivery, now: datetime) -> None:
    letter, party = delivery.letter, delivery.party
    text = say("copy_taken_out", case=letter.case.number, title=letter.title, dated=letter.dated)
    user = party.user if party else None
    outbox.queue(delivery.email, text.title, plain_text(text.blocks), now=now, case=letter.case, user=user)


def cancel(delivery: Delivery) -> None:
    if can_proceed(delivery.cancel):
        delivery.cancel()
        delivery.save()
        outbox.cancel(Mail.objects.filter(delivery=delivery))
