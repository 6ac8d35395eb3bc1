"""The inspector turns on two-factor sign-in, so that the administrator has a lost phone to reset."""

from collections.abc import Callable

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value, yield_hotp_counters_from_time

from office.demo.people import user_for
from office.demo.stage import Stage, Story
from office.services import two_factor


def inspectors_phone(stage: Stage) -> Story:
    yield 3
    key = two_factor.new_key()
    code = format_hotp_value(hotp_value(key, max(yield_hotp_counters_from_time())))
    two_factor.turn_on(key, code=code, actor=user_for("inspector"), now=stage.now)


STORIES: list[Callable[[Stage], Story]] = [inspectors_phone]
