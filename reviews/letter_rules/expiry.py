"""The reminder that a permit will expire."""

from datetime import datetime

from cases.clock import day_of
from cases.law import law
from cases.letters.rules import checked, restate
from cases.letters.wording import Text
from cases.models import Letter
from ordinance.review import Kind, last_day_to_amend
from permits.models import Permit
from reviews.services.permit_changes import pending


@checked("expiry_reminder")
def reminder(letter: Letter, now: datetime) -> Text | None:
    permit, today = letter.subject(Permit), day_of(now)
    if not permit or permit.state != Permit.State.ACTIVE or not permit.expires_on or permit.expires_on < today:
        return None
    same_date = permit.reminded.startswith(f"{permit.expires_on}:")
    if not same_date or letter != permit.letters_of(letter.kind).last() or pending(permit, Kind.AMENDMENT):
        return None
    return restate(letter, too_late=last_day_to_amend(permit.expires_on, law()) < today)
