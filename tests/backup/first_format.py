"""Made first_format.tar: `python -m tests.backup.first_format`. Never run it again once a release has been made.

That file stands for every backup that offices hold. If a change breaks its test, mend the change.
"""

import os
import tempfile
from datetime import date
from decimal import Decimal

TITLE = 'Café “Zoë” 🌧 \\ "barn"'
SECRET = "a two-factor key"


def make_office(village):
    """Three cases: one with a permit, one that fell due on March 15, 2027, and a draft."""
    from allauth.mfa.models import Authenticator

    from accounts.encryption import encrypt
    from cases.models import Mail
    from tests.backup.steps import store

    village.approve_permit(village.file(), impervious_allowance_sq_ft=Decimal("1234.50"))
    village.file(title=TITLE, description="Two lines,\nand a\ttab.")
    village.draft(title="Not sent yet")
    village.close_on(date(2027, 7, 5))
    store(village, "every-byte.bin", bytes(range(256)))
    Authenticator.objects.create(user=village.inspector, type="totp", data={"secret": encrypt(SECRET)})
    Mail.objects.update(leased_until=village.now)


def main():
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(STORMDESK_DATA=data, DJANGO_SETTINGS_MODULE="config.settings")
        import django
        from pytest import MonkeyPatch

        django.setup()
        from tests.backup.steps import FIRST_FORMAT, command
        from tests.village import Village

        command("migrate")
        make_office(Village(MonkeyPatch()))
        FIRST_FORMAT.unlink(missing_ok=True)
        print(command("backup", FIRST_FORMAT), end="")


if __name__ == "__main__":
    main()
