"""The one-time link that creates a real office's first administrator."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import tokens
from accounts.models import Role, User
from accounts.refusals import Refused
from cases import clock
from cases.models import Office
from office.accounts import api_tokens, two_factor

LINK_LIFE = timedelta(hours=24)
_EXPIRY_DIGITS = 12


def new_setup_token() -> str | None:
    """None once the office has an administrator. A new token ends the one before."""
    Office.load()
    # The token begins with its expiry, which the stored digest keeps from being changed.
    expiry = f"{int((timezone.now() + LINK_LIFE).timestamp()):0{_EXPIRY_DIGITS}}"
    token = None if User.objects.holding(Role.ADMINISTRATOR).exists() else expiry + tokens.link_token()
    Office.objects.update(setup_digest=tokens.digest(token) if token else "")
    return token


def is_setup_token(token: str) -> bool:
    expiry = token[:_EXPIRY_DIGITS]
    in_time = expiry.isdecimal() and int(expiry) > timezone.now().timestamp()
    return in_time and Office.load().setup_digest == tokens.digest(token)


def set_up(token: str, *, office_name: str, public_url: str, name: str, email: str, password: str) -> User:
    """The first person holds every role, so that a one-person office can work at once."""
    with transaction.atomic():
        spent = Office.objects.filter(setup_digest=tokens.digest(token))
        if not is_setup_token(token) or not spent.update(setup_digest="", name=office_name, public_url=public_url):
            raise Refused("This set-up link has expired or has been used.")
        user = User.objects.filter(email__iexact=email).first() or User(email=email.lower())
        user.name, user.is_active = name, True
        user.set_roles(Role.values)
        user.set_password(password)
        user.save()
        two_factor.remove(user)
        api_tokens.revoke_all(user, now=clock.now())
        user.refresh_from_db()
        return user
