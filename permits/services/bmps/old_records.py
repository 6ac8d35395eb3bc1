"""A stormwater practice from the inventory that the office kept before the portal. Nobody is written to."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from accounts.models import User
from cases.access import working_on
from cases.clock import day_of
from cases.models import Case, Counter
from cases.timeline import record
from permits.models.bmps import Practice
from permits.services.bmps.inventory import Maintainer, months_after
from permits.services.permit.old_records import RECORD_KEEPER

OLD_INSPECTION = "old_inspection"


def add_old_practice(
    case: Case,
    details: Mapping[str, Any],
    *,
    maintainer: Maintainer,
    since: date | None,
    inspected_on: date | None,
    actor: User,
    now: datetime,
) -> Practice:
    """With no date for its next inspection, that falls one interval after the last, or else is due at once."""
    with working_on(case, actor=actor, needs=RECORD_KEEPER) as case:
        today = day_of(now)
        practice = Practice(case=case, number=Counter.next_number("BMP", (since or today).year), **details)
        if practice.in_service:
            after_last = inspected_on and months_after(inspected_on, practice.inspect_every_months)
            due = practice.next_inspection_on = practice.next_inspection_on or after_last or today
            practice.reminded_for = due if due <= today else None  # The queue shows it, without a mail for each.
        else:
            practice.next_inspection_on = None
        practice.save()
        if practice.state != Practice.State.PLANNED:
            started_on = since or inspected_on or today
            practice.responsibilities.create(**vars(maintainer), started_on=started_on, actor=actor)
        if inspected_on:
            record(case, OLD_INSPECTION, f"{practice} inspected", actor=None, now=now, on=inspected_on)
        return practice
