"""Drains the outbox. Any number of these may run at once: each mail is taken under a lease."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.mail import EmailMessage
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from cases import files, outbox
from cases.access import STAFF, is_party, locked, not_own_case
from cases.changes import one_change
from cases.clock import day_of
from cases.letters import routing
from cases.letters.printing import pdf_of
from cases.models import Letter, Mail, Office
from cases.pdf.render import PdfUnavailable
from office import smtp
from office.services import emailed_letters

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
LONGEST_WAIT_MINUTES = 15


def queued() -> QuerySet[Mail]:
    return Mail.objects.filter(state=Mail.State.QUEUED)


def failed() -> QuerySet[Mail]:
    return queued().exclude(error="")


def failed_for(user: User) -> QuerySet[Mail]:
    return failed().filter(Q(case=None) | not_own_case(user))


def send_mail(now: datetime) -> int:
    """Returns how many went."""
    sent, begun = 0, time.monotonic()
    for pk in list(_ready().values_list("pk", flat=True)):
        # A long round may pass midnight, and a letter counts from the day that it really left.
        try:
            sent += _hand_over(pk, now + timedelta(minutes=(time.monotonic() - begun) // 60))
        except smtp.NotSent:
            break
    return sent


def _hand_over(pk: int, now: datetime) -> bool:
    """Raises `NotSent` if the server is down, since the rest would fail the same way."""
    row, office = Mail.objects.filter(pk=pk), Office.load()
    try:
        _prepare(pk, now)
        if not _ready().filter(pk=pk).update(leased_until=timezone.now() + LEASE):
            return False
        mail = row.get()
        if not _still_wanted(mail, now):
            _drop(mail)
            return False
        mail.body = routing.early_notice(mail) + mail.body if mail.letter_id else mail.body
        _send(mail, office)
    except smtp.NotSent as failure:
        mail = row.get()
        wait = timedelta(minutes=min(2 ** min(mail.attempts, 10), LONGEST_WAIT_MINUTES))
        setback = {"error": str(failure), "attempts": F("attempts") + 1, "next_try_at": timezone.now() + wait}
        row.update(leased_until=None, **setback)
        if failure.server_down:
            _ready().update(**setback)  # So that staff see it now.
            raise
        emailed_letters.refused(mail)
        return False
    _record_as_sent(mail, outbox.LINK_NOT_KEPT if mail.carries_secret and not office.is_demo else mail.body, now)
    return True


def _prepare(pk: int, now: datetime) -> None:
    if (mail := _ready().filter(pk=pk).select_related("letter__case").first()) and mail.letter:
        with _as_not_sent(mail):
            emailed_letters.check_before_sending(mail.letter, pk, now)


def retry_now() -> None:
    failed().update(next_try_at=None)


def render_letters() -> None:
    """Stores the PDF of every letter that has none yet."""
    for pk in list(Letter.objects.filter(pdf=None).order_by("-pk").values_list("pk", flat=True)):
        try:
            pdf_of(Letter.objects.get(pk=pk))
        except (PdfUnavailable, files.StoreUnavailable):
            return
        except Exception:
            log.exception("Letter %s could not be made into a PDF", pk)


def _record_as_sent(mail: Mail, body: str, now: datetime) -> None:
    """The mail has gone, and would go again after its lease. So this waits out a database that is restarting."""
    give_up = timezone.now() + LEASE
    while True:
        try:
            with one_change():
                emailed_letters.accepted(mail, now)
                Mail.objects.filter(pk=mail.pk).update(state=Mail.State.SENT, sent_at=now, error="", body=body)
            return
        except (OperationalError, InterfaceError):
            if timezone.now() > give_up or connection.in_atomic_block:
                raise
            connection.close()
            time.sleep(1)


def _ready() -> QuerySet[Mail]:
    now = timezone.now()
    return queued().filter(
        Q(next_try_at=None) | Q(next_try_at__lte=now), Q(leased_until=None) | Q(leased_until__lte=now)
    )


def _still_wanted(mail: Mail, now: datetime) -> bool:
    if mail.true_through and mail.true_through < day_of(now):
        return False
    if mail.user and mail.case:
        return STAFF.allows(mail.user, mail.case) if mail.for_staff else is_party(mail.user, mail.case)
    return True


def _drop(mail: Mail) -> None:
    with locked(mail.case) if mail.case else transaction.atomic():
        outbox.cancel(Mail.objects.filter(pk=mail.pk))


def _send(mail: Mail, office: Office) -> None:
    with _as_not_sent(mail):
        smtp.send(office, _message(mail, office))


@contextmanager
def _as_not_sent(mail: Mail) -> Iterator[None]:
    """Whatever the fault, staff must see it and the other mail must go."""
    try:
        yield
    except smtp.NotSent:
        raise
    except Exception as error:
        log.exception("Mail %s could not be sent", mail.pk)
        raise smtp.NotSent("This email could not be prepared. The log says why.", server_down=False) from error


def _message(mail: Mail, office: Office) -> EmailMessage:
    headers = {"Message-ID": mail.message_id, "Auto-Submitted": "auto-generated"}
    message = EmailMessage(mail.subject, mail.body, to=[mail.to], headers=headers)
    if mail.letter and not office.is_demo:
        try:
            pdf = pdf_of(mail.letter)
            message.attach(pdf.name, files.read(pdf), files.PDF)
        except Exception as error:  # The body holds the whole letter, so it must go even without its PDF.
            log.warning("Letter %s goes without its PDF: %s", mail.letter_id, error)
    return message
