"""Takes back a permit's unsent letters once they are untrue. Call inside the case's lock."""

import re

from cases.letters.issuing import cancel_unsent
from permits.models import Permit

ABOUT_EXPIRY = ("expiry", "expiry_reminder")
ABOUT_STABILIZATION = ("stabilized", "removal")


def take_back(permit: Permit, kinds: tuple[str, ...]) -> None:
    # However the office rewords a title, it must keep the permit's number.
    cancel_unsent(permit.case.letters.filter(kind__in=kinds, title__regex=rf"{re.escape(permit.number)}(\D|$)"))
