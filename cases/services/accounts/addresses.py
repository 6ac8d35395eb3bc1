"""An account's email address: confirming it by link, and changing it."""

from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import tokens
from accounts.models import AddressLink, User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import ADMINISTRATOR, locked, places_of
from cases.changes import one_change
from cases.letters.accounts import say
from cases.letters.wording import plain_text
from cases.models import Case, Mail, Office
from cases.settings_log import Subject, record_change
from cases.timeline import record

LINK_LIFE = timedelta(days=14)
_TAKEN = "Another account has that address."


def open_links() -> QuerySet[AddressLink]:
    return AddressLink.objects.filter(used=False, expires_at__gt=timezone.now())


def open_link(token: str) -> AddressLink | None:
    return open_links().filter(digest=tokens.digest(token)).first()


def ask_on_arrival(user: User, now: datetime) -> None:
    """At sign-up and sign-in, unless a link is already out."""
    if not user.email_confirmed and Office.load().mail_tested and not open_links().filter(user=user).exists():
        ask(user.email, actor=user, now=now)


def ask(email: str, *, actor: User, now: datetime) -> None:
    """Mails a link to the account's address, or to the one that it should have. Without mail, a change is immediate."""
    email, office = email.lower(), Office.load()
    with one_change():
        user = User.objects.select_for_update().get(pk=actor.pk)
        moving = email != user.email.lower()
        if moving:
            _require_free(email)
        elif user.email_confirmed or not office.mail_tested:
            raise Refused("That is your address already.", field="email")
        if office.mail_tested:
            _send_link(user, email, now)
        else:
            _move(user, email, confirmed=False, actor=actor, now=now)


def confirm(token: str, *, actor: User, now: datetime) -> None:
    """Only the account's own user can: a stranger who got the link by a typing slip must not vouch for it."""
    with one_change():
        user, link = User.objects.select_for_update().get(pk=actor.pk), open_link(token)
        if not link:
            raise Refused("This link has expired or has been used. Ask for a new one.")
        if link.user_id != user.pk:
            raise Refused("This link is for another account. Sign out, open it again, and sign in to that one.")
        if link.email == user.email.lower():
            vouch_for(user, link.email)
        else:
            _move(user, link.email, confirmed=True, actor=actor, now=now)


def vouch_for(user: User, mailed_to: str) -> None:
    """The user has followed a link that went only to that mailbox."""
    if User.objects.filter(pk=user.pk, email__iexact=mailed_to).update(email_confirmed=True):
        user.email_confirmed = True
        _end(user.address_links.filter(email__iexact=mailed_to))


def was_mailed(mail_key: str) -> bool:
    """Where an invitation was not, its sender was handed the link, and it proves nothing about a mailbox."""
    return Mail.objects.filter(key=mail_key).exists()


def correct(user: User, email: str, *, reason: str, actor: User, now: datetime) -> None:
    """For someone who cannot do it themselves."""
    ADMINISTRATOR.require(actor)
    require_text(reason, "Say why, and how you know that the request is theirs.", field="reason")
    with one_change():
        user, email = User.objects.select_for_update().get(pk=user.pk), email.lower()
        if user == actor:
            raise Refused("That is your own account. Change it under “Email address”, at the foot of the page.")
        if email == user.email.lower():
            raise Refused("That is their address already.", field="email")
        _move(user, email, confirmed=False, reason=reason, actor=actor, now=now)
        if Office.load().mail_tested:
            _send_link(user, email, now)


def end_links(user: User) -> None:
    _end(user.address_links.all())


def _require_free(email: str) -> None:
    if User.objects.filter(email__iexact=email).exists():
        raise Refused(_TAKEN, field="email")


def _send_link(user: User, email: str, now: datetime) -> None:
    end_links(user)
    token, office = tokens.link_token(), Office.load()
    link = user.address_links.create(email=email, digest=tokens.digest(token), expires_at=timezone.now() + LINK_LIFE)
    text = say(
        "confirm_address",
        office=office.display_name,
        name=user.name,
        link=office.link(reverse("confirm_address", args=[token])),
        expires=link.expires_at,
    )
    outbox.queue_link(email, text, now=now, key=link.mail_key)


def _end(links: QuerySet[AddressLink]) -> None:
    for link in links.filter(used=False):
        outbox.take_back(link.mail_key)
    links.update(used=True)


def _move(user: User, email: str, *, confirmed: bool, reason: str = "", actor: User, now: datetime) -> None:
    _require_free(email)
    old, office = user.email, Office.load()
    user.email, user.email_confirmed = email, confirmed
    try:
        with transaction.atomic():
            user.save(update_fields=["email", "email_confirmed"])
    except IntegrityError:
        raise Refused(_TAKEN, field="email") from None
    EmailAddress.objects.filter(user=user).delete()  # Or the old one would still sign in, and get reset links.
    end_links(user)
    for case in Case.objects.filter(pk__in=places_of(user).values("case")).order_by("pk"):
        with locked(case) as case:
            places_of(user).filter(case=case).update(email=email, consents_to_email=False)
            outbox.cancel(case.mail.filter(user=user))  # A letter that was on its way goes to the print tray.
            summary, detail = f"Email address of {user.name} changed to {email}", f"It was {old}. {reason}".strip()
            record(case, "party_changed", summary, detail=detail, actor=actor, now=now, shared=True)
    outbox.cancel(Mail.objects.filter(user=user))
    if user.roles or actor != user:
        summary = f"Changed the email address of {user.name}. {reason}".strip()
        record_change(Subject.STAFF, summary, [("Email", old, email)], actor=actor, now=now)
    if office.mail_tested:
        text = say("address_changed", office=office.display_name, address=email)
        outbox.queue(old, text.title, plain_text(text.blocks), now=now)
