"""How often one address or account may try a thing.

A try is counted by one conditional UPDATE, so the count is exact however many processes serve the portal. A period
starts at its first try, in real time.
"""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Tally
from accounts.refusals import Refused


@dataclass(frozen=True)
class Limit:
    what: str  # Completes "There have been too many ...".
    most: int
    minutes: int


Charge = tuple[Limit, str]  # A limit, and whom it counts.

PASSWORDS = Limit("wrong passwords", 10, 10)
PASSWORDS_FROM_ADDRESS = Limit("wrong passwords from your network", 100, 10)
PASSWORDS_FOR_ACCOUNT = Limit("wrong passwords for this account", 100, 60)
CODES = Limit("wrong codes", 10, 10)
CODES_IN_A_DAY = Limit("wrong codes today", 30, 24 * 60)
SIGN_UPS = Limit("tries to create an account from your network", 100, 60)
RESETS_FROM_ADDRESS = Limit("password resets from your network", 30, 60)
RESETS_FOR_ACCOUNT = Limit("password resets for this address", 5, 60)
ADDRESS_LINKS = Limit("links asked for to confirm an address", 5, 60)
CLAIM_CODES = Limit("codes tried from your network", 30, 10)
REPORTS = Limit("reports from your network", 10, 60)
REPORTS_IN_ALL = Limit("reports", 100, 60)
REPORT_PHOTOS = Limit("photos from your network", 60, 60)
REPORT_PHOTOS_IN_ALL = Limit("photos", 200, 60)
REPORT_MEGABYTES = Limit("large photos from your network today", 800, 24 * 60)
REPORT_MEGABYTES_IN_ALL = Limit("large photos today", 3000, 24 * 60)
# A new account is one with no filed case. `cases.quotas` has the limits on each.
MEGABYTES_FROM_NEW_ACCOUNTS = Limit("uploads from new accounts on your network today", 2000, 24 * 60)
CASES_FROM_NEW_ACCOUNTS = Limit("applications started by new accounts on your network today", 30, 24 * 60)
INVITATIONS_FROM_NEW_ACCOUNTS = Limit("invitations from new accounts today", 100, 24 * 60)
CALCULATIONS = Limit("calculations from your network", 3000, 1)
DESIGN_CHECKS = Limit("design checks from your network", 1000, 1)
BLANK_FORMS = Limit("blank forms asked for from your network", 60, 1)


class TooMany(Refused):
    def __init__(self, limit: Limit, wait: timedelta) -> None:
        self.seconds = max(ceil(wait.total_seconds()), 1)
        super().__init__(f"There have been too many {limit.what}. Try again in {_spoken(self.seconds)}.")


def spend(*charges: Charge, amount: int = 1) -> None:
    """Counts a try against every limit, or against none if one is used up."""
    for done, charge in enumerate(charges):
        try:
            _count(charge, amount)
        except TooMany:
            give_back(*charges[:done], amount=amount)
            raise


def give_back(*charges: Charge, amount: int = 1) -> None:
    """For a guess that was right. It was counted first, so that many guesses at once cannot all slip through."""
    Tally.objects.filter(key__in=map(_key, charges), count__gte=amount).update(count=F("count") - amount)


def clear(*charges: Charge) -> None:
    Tally.objects.filter(key__in=map(_key, charges)).delete()


def forget_old() -> None:
    Tally.objects.filter(ends_at__lte=timezone.now()).delete()


def _count(charge: Charge, amount: int) -> None:
    limit, key, now = charge[0], _key(charge), timezone.now()
    tally, room = Tally.objects.filter(key=key), max(limit.most - amount, 0)
    while not tally.filter(ends_at__gt=now, count__lte=room).update(count=F("count") + amount):
        if full := tally.filter(ends_at__gt=now, count__gt=room).first():
            raise TooMany(limit, full.ends_at - now)
        # Whoever gets here first starts the period, and the others join it.
        ends_at = now + timedelta(minutes=limit.minutes)
        if not tally.filter(ends_at__lte=now).update(count=0, ends_at=ends_at):
            Tally.objects.bulk_create([Tally(key=key, ends_at=ends_at)], ignore_conflicts=True)


def _key(charge: Charge) -> str:
    """A digest, so that no visitor's address is stored."""
    limit, whom = charge
    return salted_hmac(limit.what, whom, algorithm="sha256").hexdigest()


def _spoken(seconds: int) -> str:
    minutes = ceil(seconds / 60)
    return "a minute" if minutes == 1 else f"{minutes} minutes" if minutes <= 90 else f"{ceil(minutes / 60)} hours"
