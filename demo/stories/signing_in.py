"""The inspector turns on two-factor sign-in, so that there is a lost phone to reset. A stranger is deactivated."""

from collections.abc import Callable

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value, yield_hotp_counters_from_time

from accounts.models import User
from demo.people import user_for
from demo.stage import Stage, Story
from office.accounts import applicants, two_factor


def inspectors_phone(stage: Stage) -> Story:
    yield 3
    key = two_factor.new_key()
    code = format_hotp_value(hotp_value(key, max(yield_hotp_counters_from_time())))
    two_factor.turn_on(key, code=code, actor=user_for("inspector"), now=stage.now)


def misused_account(stage: Stage) -> Story:
    yield 6
    stranger = User(name="Best Gutter Deals", email="offers@gutters.example")
    stranger.set_unusable_password()
    stranger.save()
    reason = "Sent advertising as invitations."
    applicants.deactivate(stranger, reason=reason, **stage.by(user_for("administrator")))


STORIES: list[Callable[[Stage], Story]] = [inspectors_phone, misused_account]
