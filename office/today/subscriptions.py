"""Each staff member's morning digest and private calendar feed."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction

from accounts import tokens
from accounts.models import User
from cases import outbox
from cases.access import STAFF
from cases.clock import day_of
from cases.models.office import Subscription
from cases.settings_log import Subject, record_change


def of(user: User) -> Subscription:
    return Subscription.objects.filter(user=user).first() or Subscription(user=user, wants_digest=False)


def enroll(users: Iterable[User]) -> None:
    """Staff get the digest from when mail first works, or from when they join, unless they have turned it off."""
    for user in users:
        Subscription.objects.get_or_create(user=user)


def digest_key(user: User) -> str:
    return f"digest:{user.pk}:"


@transaction.atomic
def choose_digest(wanted: bool, *, actor: User) -> None:
    STAFF.require(actor)
    Subscription.objects.update_or_create(user=actor, defaults={"wants_digest": wanted})
    if not wanted:
        outbox.take_back(digest_key(actor))


@transaction.atomic
def new_feed(*, actor: User, now: datetime) -> str:
    """Returns the secret, which can never be read again. Any earlier one stops working."""
    STAFF.require(actor)
    token = tokens.link_token()
    feed = {"feed_digest": tokens.digest(token), "feed_made_on": day_of(now)}
    Subscription.objects.update_or_create(user=actor, defaults=feed)
    record_change(Subject.STAFF, "Made a new link for their calendar feed", actor=actor, now=now)
    return token


@transaction.atomic
def revoke_feed(*, actor: User, now: datetime) -> None:
    if end_feed(actor):
        record_change(Subject.STAFF, "Turned off their calendar feed", actor=actor, now=now)


def cut_off(member: User) -> None:
    """For someone who has left the staff. Should they come back, the old link stays dead."""
    end_feed(member)
    outbox.take_back(digest_key(member))


def reader_of(token: str) -> User | None:
    found = Subscription.objects.filter(feed_digest=tokens.digest(token)).select_related("user").first()
    return found.user if found and found.user.holds(*STAFF.staff) and not found.user.owes_two_factor else None


def end_feed(user: User) -> int:
    return Subscription.objects.filter(user=user, feed_digest__isnull=False).update(feed_digest=None, feed_made_on=None)
