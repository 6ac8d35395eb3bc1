"""What holds for every correction, whatever it corrects."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from accounts.refusals import Refused
from cases.access import locked
from cases.changes import one_change
from cases.formatting import dollars, long_date
from cases.models import Audience, Case
from cases.services.fees.account import balance
from office.standing.working_out import standing_of
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.services.lapses import settle

_LAPSED = (Application.State.DEEMED_APPROVED, Application.State.LAPSED)


@contextmanager
def correcting(case: Case | None, now: datetime) -> Iterator[None]:
    """No correction reopens a lapse. Only a notice that went out in time does that, and it has its own page."""
    if case is None:
        with one_change():
            yield
        return
    settle(case, now)
    with locked(case):
        lapsed = list(case.applications.filter(state__in=_LAPSED).values_list("pk", flat=True))
        yield
        if case.applications.filter(pk__in=lapsed, state__in=OPEN).exists():
            raise Refused("That would reopen a review period that has run out, which no correction can do.")


def how_it_stands(case: Case, now: datetime, *, for_staff: bool) -> list[str]:
    """The case in sentences. A preview shows those that a correction adds and takes away."""
    case = Case.objects.get(pk=case.pk)
    whole = standing_of(case, now)
    standing = whole.for_staff() if for_staff else whole.for_applicant()
    corrected = case.events.filter(kind="corrected", audience__in=[Audience.EVERYONE, *[Audience.STAFF] * for_staff])
    owing = balance(case)
    return [
        *(line for event in corrected for line in event.detail.splitlines() if not line.startswith("Why: ")),
        *(f"{each.title}: {each.text}" for each in standing.shown),
        *(each.text for each in standing.first),
        *(f"To do{f' by {long_date(each.due_on)}' if each.due_on else ''}: {each.text}" for each in standing.tasks),
        f"The account shows {dollars(abs(owing))} {'paid ahead' if owing < 0 else 'owed'}.",
    ]
