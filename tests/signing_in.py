"""Steps in signing in."""

import re
import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from cases.models import Mail
from office.accounts import two_factor
from tests.shared.visitor import Visitor


class App:
    """A phone's authenticator app. It computes codes with `cryptography`, not with the library that checks them."""

    def __init__(self, key):
        self._totp, self._shown = TOTP(b32decode(key.replace(" ", "")), 6, SHA1(), 30), 0

    def code(self):
        """A code works once, so a second call within 30 seconds gives the next one, as a slightly fast phone would."""
        self._shown = max(time.time(), self._shown + 30)
        return self._totp.generate(self._shown).decode()


def enroll(village, user):
    app = App(key := two_factor.new_key())
    two_factor.turn_on(key, code=app.code(), **village.by(user))
    return app


def reset_link(user):
    Visitor().open("/accounts/password/reset/").save(email=user.email)
    return re.search(r"https://permits\.example(/\S+)", Mail.objects.get().body)[1]
