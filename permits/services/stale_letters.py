"""Takes back a permit's unsent letters once they are untrue. Call inside the case's lock."""

from cases.letters.issuing import cancel_unsent
from permits.models import Permit

ABOUT_EXPIRY = ("expiry", "expiry_reminder")
ABOUT_STABILIZATION = ("stabilized", "removal")


def take_back(permit: Permit, kinds: tuple[str, ...]) -> None:
    cancel_unsent(permit.letters_of(*kinds))
