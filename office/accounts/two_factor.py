"""Two-factor sign-in: a person's key and recovery codes, and the office's rule for its staff.

allauth.mfa keeps the keys and checks the codes. Its own pages are not used: they insist on a verified email address,
and show a new key at every reload, which a phone does on coming back from the authenticator app.
"""

import secrets
from base64 import b32encode
from datetime import datetime

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import F

from accounts import rate_limits
from accounts.encryption import WrongKey, encrypt
from accounts.models import SignInPolicy, User
from accounts.refusals import Refused
from cases.access import ADMINISTRATOR
from cases.models import Office
from cases.settings_log import Subject, record_change
from office.today import subscriptions


def new_key() -> str:
    return b32encode(secrets.token_bytes(20)).decode()


def turn_on(key: str, *, code: str, actor: User, now: datetime) -> None:
    """Also moves it to a new phone. The code shows that the app has the key."""
    with transaction.atomic():
        moved = _as_now(actor).has_two_factor
        remove(actor)
        app = Authenticator.objects.create(user=actor, type=Authenticator.Type.TOTP, data={"secret": encrypt(key)})
        if not app.wrap().validate_code(code):
            raise Refused("That is not the code. Type the six digits that the app shows now.", field="code")
        _new_recovery_codes(actor)
        _note("Moved two-factor sign-in to a new phone" if moved else "Turned on two-factor sign-in", actor, now)
    actor.refresh_from_db()


def turn_off(*, actor: User, now: datetime) -> None:
    with transaction.atomic():
        if _as_now(actor).must_use_two_factor:
            raise Refused("The office requires two-factor sign-in of its staff.")
        remove(actor)
        _note("Turned off two-factor sign-in", actor, now)
    actor.refresh_from_db()


@transaction.atomic
def renew_recovery_codes(*, actor: User) -> None:
    if not _as_now(actor).has_two_factor:
        raise Refused("Turn on two-factor sign-in first.")
    _new_recovery_codes(actor)


def _new_recovery_codes(user: User) -> None:
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()
    data = {"seed": encrypt(secrets.token_hex(40)), "used_mask": 0}  # allauth works the codes out from these.
    Authenticator.objects.create(user=user, type=Authenticator.Type.RECOVERY_CODES, data=data)


def unused_recovery_codes(user: User) -> list[str]:
    kept = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).first()
    try:
        return kept.wrap().get_unused_codes() if kept else []
    except WrongKey:
        return []


def code_guess(user: User) -> list[rate_limits.Charge]:
    return [(rate_limits.CODES, str(user.pk)), (rate_limits.CODES_IN_A_DAY, str(user.pk))]


def use_code(user: User, code: str) -> bool:
    """Takes the app's code or a recovery code, each once. Returns whether it was a recovery code."""
    try:
        for each in Authenticator.objects.filter(user=user):
            if each.wrap().validate_code(code):
                each.record_usage()
                return bool(each.type == Authenticator.Type.RECOVERY_CODES)
    except WrongKey:
        raise Refused(
            "The portal's secret key has changed, so it cannot check your code. Ask the office to reset your "
            "two-factor sign-in."
        ) from None
    raise Refused("That code is wrong or has been used. Wait for the app's next code and type that.", field="code")


@transaction.atomic
def require_of_staff(required: bool, *, actor: User, now: datetime) -> None:
    actor = _as_now(actor)
    ADMINISTRATOR.require(actor)
    if required and not actor.has_two_factor:
        raise Refused("Turn on two-factor sign-in for your own account first.")
    if required != actor.office_requires_two_factor:
        SignInPolicy.objects.update_or_create(pk=1, defaults={"two_factor_for_staff": required})
        summary = f"{'Required' if required else 'Stopped requiring'} two-factor sign-in of staff"
        record_change(Subject.STAFF, summary, actor=actor, now=now)


@transaction.atomic
def reset(email: str, *, actor: User, now: datetime) -> User:
    """For someone who has lost their phone and their recovery codes."""
    ADMINISTRATOR.require(_as_now(actor))
    person = User.objects.filter(email__iexact=email).first()
    if not person or not person.has_two_factor:
        raise Refused("Nobody with that address has two-factor sign-in.", field="email")
    if person == actor:
        raise Refused("That is your own account. Move it to a new phone from your two-factor page.", field="email")
    _cut_off_phone(person)
    record_change(Subject.STAFF, f"Reset the two-factor sign-in of {person} ({person.email})", actor=actor, now=now)
    return person


@transaction.atomic
def unlock(person: User, *, now: datetime) -> bool:
    """For whoever runs the server, when no administrator can sign in. Returns whether two-factor sign-in was on."""
    rate_limits.clear((rate_limits.PASSWORDS_FOR_ACCOUNT, person.email.lower()))
    if was_on := _as_now(person).has_two_factor:
        _cut_off_phone(person)
        record_change(Subject.STAFF, "Had two-factor sign-in reset by a command on the server", actor=person, now=now)
    return was_on


def _as_now(user: User) -> User:
    """One change at a time, so that the rule cannot be made just as its maker's own two-factor is turned off."""
    Office.load()
    Office.objects.select_for_update().get()
    return User.objects.with_two_factor().get(pk=user.pk)


def remove(user: User) -> None:
    """Also signs them out everywhere."""
    Authenticator.objects.filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(sign_in_round=F("sign_in_round") + 1)


def _cut_off_phone(person: User) -> None:
    """The lost phone may be signed in, and may hold their calendar link."""
    remove(person)
    subscriptions.end_feed(person)
    rate_limits.clear(*code_guess(person))


def _note(summary: str, user: User, now: datetime) -> None:
    if user.roles:
        record_change(Subject.STAFF, summary, actor=user, now=now)
