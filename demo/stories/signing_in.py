"""The inspector turns on two-factor sign-in, so that there is a lost phone to reset. A stranger is deactivated."""

import time
from base64 import b32decode
from collections.abc import Callable

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from accounts.models import User
from demo.people import user_for
from demo.stage import Stage, Story
from office.accounts import applicants, two_factor


def inspectors_phone(stage: Stage) -> Story:
    yield 3
    key = two_factor.new_key()
    code = (
        TOTP(b32decode(key), 6, SHA1(), 30).generate(time.time() + 30).decode()
    )  # The next, so that it cannot go stale.
    two_factor.turn_on(key, code=code, actor=user_for("inspector"), now=stage.now)


def misused_account(stage: Stage) -> Story:
    yield 6
    stranger = User(name="Best Gutter Deals", email="offers@gutters.example")
    stranger.set_unusable_password()
    stranger.save()
    reason = "Sent advertising as invitations."
    applicants.deactivate(stranger, reason=reason, **stage.by(user_for("administrator")))


STORIES: list[Callable[[Stage], Story]] = [inspectors_phone, misused_account]
