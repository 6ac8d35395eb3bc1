"""Queues mail as rows, in the transaction of its cause. `office.mail.postman` sends it."""

import uuid
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from accounts.models import User
from cases.formatting import lines
from cases.letters.wording import Text, plain_text, say
from cases.models import Case, Delivery, Mail, Office

LINK_NOT_KEPT = "(A one-time link, not kept.)"


def wake() -> None:
    """Best effort: if the call is lost, the next sweep finds the rows."""
    transaction.on_commit(import_string(settings.OUTBOX_WAKER), robust=True)


def is_held_up() -> bool:
    """Whether mail queued now would wait: the office is restored and not released, or its server last failed."""
    if Office.load().held_since:
        return True
    troubled = Mail.objects.filter(state=Mail.State.QUEUED, stop__in=("", Mail.Stop.SENDER)).exclude(error="")
    latest = troubled.values_list("pk", flat=True).last()
    return latest is not None and not Mail.objects.filter(pk__gt=latest, state=Mail.State.SENT).exists()


def how_it_goes(what: str, to: str) -> str:
    """What a page may truly say of an email that it has just queued."""
    if is_held_up():
        return f"{what} to {to} has not gone yet, because the office's email is held up. It is waiting to be sent."
    return f"{what} is on its way to {to}."


def queue(to: str, subject: str, body: str, *, now: datetime, key: str | None = None, **details: Any) -> Mail:
    """With a key, queuing the same notice again does nothing."""
    office = Office.load()
    domain = office.mail_from.partition("@")[2]
    if not (domain.isascii() and 0 < len(domain) <= 80):
        domain = "stormdesk.invalid"
    mail, _ = Mail.objects.get_or_create(
        key=key or uuid.uuid4().hex,
        defaults={
            "message_id": f"<{uuid.uuid4()}@{domain}>",
            "to": to,
            **_worded(subject, body, office),
            "queued_at": now,
            **details,
        },
    )
    wake()
    return mail


def queue_link(to: str, text: Text, *, now: datetime, key: str | None = None) -> None:
    """Mail with a one-time link. Where mail does not work yet, the page hands the link to the sender instead."""
    if Office.load().mail_tested:
        queue(to, text.title, plain_text(text.blocks), now=now, key=key, carries_secret=True)


def reword(mail: Mail, subject: str, body: str) -> None:
    Mail.objects.filter(pk=mail.pk).update(**_worded(subject, body, Office.load()))


def tell(
    users: Iterable[User],
    text: Text,
    *,
    case: Case | None,
    now: datetime,
    for_staff: bool,
    key: str | None = None,
    true_through: date | None = None,
) -> None:
    """A notice that is not a letter, so it has no paper form. One about a case ends with a link to it."""
    if not Office.load().mail_tested:
        return
    for user in dict.fromkeys(users):
        queue(
            user.email,
            text.title,
            f"{plain_text(text.blocks)}\n\n{case_link(case, text) if case else ''}",
            now=now,
            key=key and f"{key}:{user.pk}",
            case=case,
            user=user,
            for_staff=for_staff,
            true_through=true_through,
        )


def take_back(key_prefix: str) -> None:
    """Cancels unsent notices that have stopped being true."""
    cancel(Mail.objects.filter(key__startswith=key_prefix))


def cancel(mail: QuerySet[Mail]) -> None:
    """Cancels those that are unsent. A letter's addressee must still be told, so theirs goes to the print tray."""
    if not (waiting := list(mail.filter(state=Mail.State.QUEUED).values_list("pk", flat=True))):
        return
    with transaction.atomic():
        Mail.objects.filter(pk__in=waiting, state=Mail.State.QUEUED).update(state=Mail.State.CANCELED, key=None)
        canceled = Mail.objects.filter(pk__in=waiting, state=Mail.State.CANCELED)
        canceled.filter(carries_secret=True).update(body=LINK_NOT_KEPT)
        for delivery in Delivery.objects.filter(mail__in=canceled, state=Delivery.State.EMAILING):
            (delivery.put_in_tray if delivery.is_addressee else delivery.cancel)()
            delivery.save()


def _worded(subject: str, body: str, office: Office) -> dict[str, str]:
    footer = "\n".join(filter(None, ["-- ", office.display_name, *lines(office.address), office.phone]))
    return {"subject": " ".join(subject.split()), "body": f"{body.strip()}\n\n{footer}"}


def case_link(case: Case, beside: Text | None = None) -> str:
    return say.phrase("greetings", "link_in_an_email", beside, link=Office.load().link(case.get_absolute_url()))
