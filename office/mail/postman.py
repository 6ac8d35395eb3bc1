"""Drains the outbox. Any number of these may run at once: each mail is taken under a lease."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from accounts.models import User
from cases import files, outbox
from cases.access import STAFF, is_party, locked, not_own_case
from cases.changes import one_change
from cases.clock import day_of
from cases.letters import routing
from cases.letters.printing import pdf_of
from cases.models import Delivery, Letter, Mail, Office
from cases.pdf.render import PdfUnavailable
from office.letters import emailed_letters
from office.mail import smtp

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
LONGEST_WAIT_MINUTES = 15


class _TakenByAnother(Exception):
    """The server was so slow that the lease ended, and another postman got there first."""


def queued() -> QuerySet[Mail]:
    return Mail.objects.filter(state=Mail.State.QUEUED)


def failed() -> QuerySet[Mail]:
    return queued().exclude(error="").exclude(stop=Mail.Stop.UNANSWERED, leased_until__gt=timezone.now())


def failed_for(user: User) -> QuerySet[Mail]:
    return failed().filter(Q(case=None) | not_own_case(user))


def send_unless_busy(now: datetime) -> int:
    """One postman at a time on a computer, so that a slow server cannot take up every worker."""
    sent, clock = 0, _running_from(now)
    while _ready().exists():  # Asked after each turn too, for those who left their mail to this postman.
        try:
            with FileLock(settings.DATA_DIR / "postman.lock", timeout=0):
                sent += send_mail(clock())
        except Timeout:
            break
    return sent


def send_mail(now: datetime) -> int:
    """Returns how many went."""
    sent, clock = 0, _running_from(now)
    for pk in list(_ready().values_list("pk", flat=True)):
        try:
            sent += _hand_over(pk, clock)
        except smtp.NotSent:
            break
    return sent


def _running_from(now: datetime) -> Callable[[], datetime]:
    """A long wait may pass midnight, and a letter counts from the day that it really left."""
    begun = time.time()  # Not the monotonic clock, which stands still while the computer sleeps.

    def clock() -> datetime:
        seconds = max(time.time() - begun, 0)
        exact = now + timedelta(seconds=seconds)
        return now + timedelta(minutes=seconds // 60) if day_of(exact) == day_of(now) else exact

    return clock


def _hand_over(pk: int, clock: Callable[[], datetime]) -> bool:
    """Raises `NotSent` if the server is down, since the rest would fail the same way."""
    row, office = Mail.objects.filter(pk=pk), Office.load()
    try:
        _prepare(pk, clock())
        if not _ready().filter(pk=pk).update(leased_until=timezone.now() + LEASE):
            return False
        mail = row.get()
        if not _still_wanted(mail, clock()):
            _drop(mail)
            return False
        mail.body = routing.early_notice(mail) + mail.body if mail.letter_id else mail.body
        _send(mail, office)
    except _TakenByAnother:
        return False
    except smtp.NotSent as failure:
        _set_back(row.get(), failure)
        if failure.server_down:
            raise
        return False
    body = outbox.LINK_NOT_KEPT if mail.carries_secret and not office.is_demo else mail.body
    _record_as_sent(mail, body, clock())
    return True


def _set_back(mail: Mail, failure: smtp.NotSent) -> None:
    wait = timedelta(minutes=min(2 ** min(mail.attempts, 10), LONGEST_WAIT_MINUTES))
    others = list(_ready().select_related("letter__case")) if failure.server_down else []  # So that staff see it now.
    setback = {"error": str(failure), "stop": failure.stop, "next_try_at": timezone.now() + wait}
    with transaction.atomic():
        Mail.objects.filter(pk=mail.pk).update(leased_until=None, attempts=F("attempts") + 1, **setback)
        if failure.server_down:
            _ready().update(attempts=F("attempts") + 1, **setback)
    if failure.stop:
        for each in (mail, *others):
            emailed_letters.refused(each)


def _prepare(pk: int, now: datetime) -> None:
    if (mail := _ready().filter(pk=pk).select_related("letter__case").first()) and mail.letter:
        with _as_not_sent(mail):
            emailed_letters.check_before_sending(mail.letter, pk, now)


def retry_now() -> None:
    """All but what the server refused for good, or may have delivered."""
    failed().filter(stop__in=("", Mail.Stop.SENDER)).update(next_try_at=None, stop="")


def send_again(mail: Mail) -> None:
    failed().filter(pk=mail.pk).update(next_try_at=None, stop="")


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
    """The mail has gone, and would be left in doubt. So this waits out a database that is restarting."""
    give_up = timezone.now() + LEASE
    while True:
        try:
            with one_change():
                emailed_letters.accepted(mail, now)
                row = Mail.objects.filter(pk=mail.pk)
                row.update(state=Mail.State.SENT, sent_at=now, error="", stop="", body=body)
            return
        except (OperationalError, InterfaceError):
            if timezone.now() > give_up or connection.in_atomic_block:
                raise
            connection.close()
            time.sleep(1)


def _ready() -> QuerySet[Mail]:
    now = timezone.now()
    return queued().filter(
        Q(next_try_at=None) | Q(next_try_at__lte=now), Q(leased_until=None) | Q(leased_until__lte=now), stop=""
    )


def _still_wanted(mail: Mail, now: datetime) -> bool:
    if mail.true_through and mail.true_through < day_of(now):
        return False
    if mail.letter_id and not Delivery.objects.filter(mail=mail).exists():
        return False  # The letter was remade while this was being handed over, and another email has its new words.
    if mail.user and mail.case:
        return STAFF.allows(mail.user, mail.case) if mail.for_staff else is_party(mail.user, mail.case)
    return True


def _drop(mail: Mail) -> None:
    with locked(mail.case) if mail.case else transaction.atomic():
        outbox.cancel(Mail.objects.filter(pk=mail.pk))


def _send(mail: Mail, office: Office) -> None:
    with _as_not_sent(mail):
        smtp.send(office, _message(mail, office), patience=smtp.IN_BACKGROUND, handing_over=lambda: _commit_to(mail))


def _commit_to(mail: Mail) -> None:
    """Written before the server gets the message, so that neither its silence nor our crash can send it twice."""
    until = timezone.now() + timedelta(seconds=2 * smtp.IN_BACKGROUND.acceptance)  # To send it, and to be answered.
    unsent = Mail.objects.filter(pk=mail.pk, stop="").exclude(state=Mail.State.SENT)
    if not unsent.update(stop=Mail.Stop.UNANSWERED, error=smtp.UNANSWERED, leased_until=until):
        raise _TakenByAnother


@contextmanager
def _as_not_sent(mail: Mail) -> Iterator[None]:
    """Whatever the fault, staff must see it and the other mail must go."""
    try:
        yield
    except (smtp.NotSent, _TakenByAnother):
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
