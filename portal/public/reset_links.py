"""Apart from `sign_in`, since allauth loads this while its own forms are being imported."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator

from accounts.models import User
from cases.models import Office


class ResetTokens(PasswordResetTokenGenerator):
    """A restore brings back the password that a used link stood on, so a link also stands on the last restore."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        ended = Office.load().links_ended_at
        return f"{super()._make_hash_value(user, timestamp)}{ended.timestamp() if ended else ''}"
