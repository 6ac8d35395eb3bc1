"""Queues mail as rows, in the transaction of its cause. `office.postman` sends it."""

import uuid
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from accounts.models import User
from cases.letters.wording import Text, plain_text, say
from cases.models import Case, Delivery, Mail, Office
from cases.words import lines

LINK_NOT_KEPT = "(A one-time link, not kept.)"


def wake() -> None:
    """Best effort: if the call is lost, the next sweep finds the rows."""
    transaction.on_commit(import_string(settings.OUTBOX_WAKER), robust=True)


def queue(to: str, subject: str, body: str, *, now: datetime, key: str | None = None, **details: Any) -> Mail:
    """With a key, queuing the same notice again does nothing."""
    office = Office.load()
    footer = "\n".join(filter(None, ["-- ", office.display_name, *lines(office.address), office.phone]))
    domain = office.mail_from.partition("@")[2]
    if not (domain.isascii() and 0 < len(domain) <= 80):
        domain = "stormdesk.invalid"
    mail, _ = Mail.objects.get_or_create(
        key=key or uuid.uuid4().hex,
        defaults={
            "message_id": f"<{uuid.uuid4()}@{domain}>",
            "to": to,
            "subject": " ".join(subject.split()),
            "body": f"{body.strip()}\n\n{footer}",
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


def delivery_key(delivery: Delivery) -> str:
    return f"delivery:{delivery.pk}:"


def queue_letter(delivery: Delivery, now: datetime) -> Mail:
    letter, party = delivery.letter, delivery.party
    opening = letter.content["salutation"] if delivery.is_addressee else say.phrase("greetings", "emailed_copy")
    regarding = "\n".join(f"{label}: {value}" for label, value in letter.content["regarding"])
    parts = [opening, regarding, plain_text(letter.content["blocks"]), _case_link(letter.case) if party else ""]
    return queue(
        delivery.email,
        f"{letter.case.number}: {letter.title}",
        "\n\n".join(filter(None, parts)),
        now=now,
        key=delivery_key(delivery),
        case=letter.case,
        letter=letter,
        user=party.user if party else None,
    )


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
            f"{plain_text(text.blocks)}\n\n{_case_link(case, text) if case else ''}",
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
    """Cancels those that are unsent, and the record that their letters went online."""
    if not (waiting := list(mail.filter(state=Mail.State.QUEUED).values_list("pk", flat=True))):
        return
    with transaction.atomic():
        Mail.objects.filter(pk__in=waiting, state=Mail.State.QUEUED).update(state=Mail.State.CANCELED, key=None)
        canceled = Mail.objects.filter(pk__in=waiting, state=Mail.State.CANCELED)
        canceled.filter(carries_secret=True).update(body=LINK_NOT_KEPT)
        online = Delivery.objects.filter(mail__in=canceled, how=Delivery.How.ONLINE)
        online.update(state=Delivery.State.CANCELED, how="", sent_on=None)


def _case_link(case: Case, beside: Text | None = None) -> str:
    return say.phrase("greetings", "link_in_an_email", beside, link=Office.load().link(case.get_absolute_url()))
