"""An emailed letter counts when the mail server accepts it or the landowner opens it, whichever is first."""

import logging
from datetime import datetime

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import DESK, locked, working_on
from cases.clock import day_of
from cases.letters import checking, sending
from cases.models import Delivery, Letter, Mail
from cases.timeline import record
from reviews.services import out_of_order
from reviews.services.lapses import settle

log = logging.getLogger(__name__)
State, ONLINE = Delivery.State, Delivery.How.ONLINE


def check_before_sending(letter: Letter, mail_key: int, now: datetime) -> None:
    """This may reword the mail or cancel it."""
    if not letter.is_waiting:
        return
    settle(letter.case, now)
    with locked(letter.case):
        counting = letter.deliveries.filter(mail=mail_key, is_addressee=True, email_counts=True).exists()
        letter = checking.check(letter.pk, now, leaving=counting)
        if counting and (why := _hindrance(letter, now)):
            outbox.cancel(Mail.objects.filter(pk=mail_key))
            summary = f"“{letter.title}” was not emailed, and is in the print tray"
            record(letter.case, "mail_failed", summary, detail=why, letter=letter, actor=None, now=now)


def accepted(mail: Mail, now: datetime) -> None:
    """Call in the transaction that records the mail as sent."""
    if not mail.letter:
        return
    with locked(mail.letter.case):
        delivery = Delivery.objects.unsent().filter(mail=mail, email_counts=True).select_related("letter").first()
        if delivery is None:
            return
        try:
            with transaction.atomic():
                _count(delivery, now)
        except Refused as refusal:  # The case changed while the server had it. The mail has gone all the same.
            log.warning("Letter %s was emailed but could not take effect: %s", mail.letter_id, refusal.message)
            refused(mail)


def refused(mail: Mail) -> None:
    """Paper takes over at once, without waiting out the hour."""
    if mail.letter:
        with locked(mail.letter.case):
            for delivery in Delivery.objects.filter(mail=mail, state=State.EMAILING):
                delivery.put_in_tray()
                delivery.save()


def opened(letter: Letter, *, reader: User, now: datetime) -> Letter:
    """Gives the letter as its reader is to see it."""
    theirs = letter.deliveries.unsent().filter(is_addressee=True, email_counts=True, party__user=reader)
    if not (letter.is_waiting and theirs.exists()):
        return letter
    with locked(letter.case) as case:
        letter = checking.check(letter.pk, now, leaving=True)
        if letter.is_waiting and (delivery := theirs.first()) and not _hindrance(letter, now):
            delivery.letter = letter
            summary = f"“{letter.title}” opened in the portal by {reader.name}"
            record(case, "letter_sent", summary, letter=letter, actor=None, now=now)
            _count(delivery, now)
        return letter


def send_on_paper_instead(mail: Mail, *, actor: User, now: datetime) -> None:
    """Gives up on an email that keeps failing."""
    if mail.case is None:
        DESK.require(actor)
        _give_up(mail)
        return
    with working_on(mail.case, actor=actor, needs=DESK) as case:
        refused(mail)
        _give_up(mail)
        if delivery := Delivery.objects.filter(mail=mail, email_counts=True).first():
            if (
                delivery.state == State.SENT and delivery.how == ONLINE
            ):  # Opened in the portal, or an earlier release's.
                sending.came_back(delivery, on=day_of(now))
            summary = f"Email to {mail.to} failed, so “{delivery.letter.title}” goes on paper"
            record(case, "mail_failed", summary, detail=mail.error, letter=delivery.letter, actor=actor, now=now)


def _count(delivery: Delivery, now: datetime) -> None:
    if delivery.state != State.PRINTED:
        sending.count_as_sent(delivery, how=ONLINE, on=day_of(now), actor=None, now=now)
    # The printout stays in the tray, since it may be in the post. If it may have been answered, only the clerk can say.
    elif delivery.is_addressee and not out_of_order.possible_answer(delivery.letter):
        sending.letter_leaves(delivery.letter, on=day_of(now), actor=None, now=now)


def _hindrance(letter: Letter, now: datetime) -> str:
    try:
        sending.rehearse(letter, actor=None, now=now)
    except Refused as refusal:
        return refusal.message
    return ""


def _give_up(mail: Mail) -> None:
    # The key stays, or the next sweep would queue a reminder again.
    with transaction.atomic():
        row = Mail.objects.filter(pk=mail.pk)
        if not (waiting := row.select_for_update().filter(state=Mail.State.QUEUED).first()):
            raise Refused("That email is no longer waiting.")
        outbox.cancel(row)
        row.update(key=waiting.key)
