"""An office that began on a network drive still opens, and its administrators are asked to move it."""

from collections.abc import Iterator

from django.conf import settings

from accounts.models import Role, User
from office.alarms import Alarm


def alarms(user: User) -> Iterator[Alarm]:
    if settings.DATABASE_ON_A_SHARE and user.holds(Role.ADMINISTRATOR):
        yield Alarm(
            "Move the office's records off the network drive.",
            "A dropped connection or a second computer can damage them there. Stop Stormdesk, copy the whole folder "
            f"{settings.DATA_DIR} to the disk of the computer that runs it, and start it with --data and the new "
            "folder. Then rename the old folder, so that nobody starts it again.",
        )
