"""Correcting where a case is and what it is called, at any stage."""

from collections.abc import Sequence
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import BLANK, Change, change_fields, record_correction
from cases.models import Case
from cases.services.sites import set_tax_keys
from permits.models import Permit
from permits.services.permit import versions

_PLACE = {"address": "Site address", "right_of_way": "Road or right-of-way"}


def correct_site(
    case: Case,
    *,
    title: str,
    address: str,
    right_of_way: str,
    tax_keys: Sequence[str],
    reason: str,
    actor: User,
    now: datetime,
) -> None:
    """A permit in force names its site, so it is printed again. A new name alone is not worth a letter."""
    with working_on(case, actor=actor, needs=DESK) as case:
        if not (address or right_of_way or tax_keys):
            raise Refused("Give the site's address, its tax key or the road that it is in.", field="address")
        renamed = change_fields(case, {"title": title}, {"title": "Project name"})
        moved, keys = change_fields(case, {"address": address, "right_of_way": right_of_way}, _PLACE), case.tax_keys
        set_tax_keys(case, tax_keys, day_of(now))
        if case.tax_keys != keys:
            moved.append(Change("Tax keys", ", ".join(keys) or BLANK, ", ".join(case.tax_keys) or BLANK))
        # Whoever has a decision, or the last letter, knows the site by the wrong place.
        sent = case.letters.sent().filter(canceled=False, private=False)
        told = [*sent.filter(stops_clock=True), *sent.order_by("-pk")[:1]] if moved else []
        record_correction(case, "the site", [*renamed, *moved], reason=reason, told=told, actor=actor, now=now)
        for permit in (
            case.permits.filter(state=Permit.State.ACTIVE, versions__isnull=False).distinct() if moved else ()
        ):
            versions.publish(permit, "The site's location was corrected.", actor=actor, now=now)
