"""Making, checking and revoking the tokens that programs use to read the API."""

from datetime import datetime

from django.db.models import QuerySet

from accounts import tokens
from accounts.models import ApiToken, Role, User
from accounts.refusals import NotAllowed, Refused, require_text
from cases.clock import day_of

MOST_TOKENS = 20


def make(name: str, *, actor: User, now: datetime) -> str:
    """Returns the secret, which can never be read again."""
    require_text(name, "Say what will use the token.", field="name")
    live = actor.api_tokens.filter(revoked_on=None)
    if live.filter(name=name).exists():
        raise Refused("You already have a token with this name. Revoke it, or choose another name.", field="name")
    if live.count() >= MOST_TOKENS:
        raise Refused(f"You have {MOST_TOKENS} tokens. Revoke one first.")
    secret = f"sd_{tokens.link_token()}"
    actor.api_tokens.create(name=name, digest=tokens.digest(secret), made_on=day_of(now))
    return secret


def managed_by(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.all() if user.holds(Role.ADMINISTRATOR) else user.api_tokens.all()


def revoke(token: ApiToken, *, actor: User, now: datetime) -> None:
    if not managed_by(actor).filter(pk=token.pk).exists():
        raise NotAllowed("Only its user or an administrator can revoke a token.")
    ApiToken.objects.filter(pk=token.pk, revoked_on=None).update(revoked_on=day_of(now), revoked_by=actor)


def revoke_all(user: User, *, now: datetime) -> None:
    """For an account that may have changed hands: anyone can sign up with another's address before they do."""
    user.api_tokens.filter(revoked_on=None).update(revoked_on=day_of(now), revoked_by=user)


def use(secret: str, now: datetime) -> User | None:
    """Whose token this is, if it still works. Only the day's first use is written down."""
    live = ApiToken.objects.filter(digest=tokens.digest(secret), revoked_on=None, user__is_active=True)
    if not (token := live.select_related("user").first()) or token.user.owes_two_factor:
        return None
    if token.last_used_on != day_of(now):
        live.update(last_used_on=day_of(now))
    return token.user
