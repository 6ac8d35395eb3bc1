"""A case's standing, against its stored copy and the record. A fault here is the program's, so it is no task."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Sum

from cases.formatting import dollars, long_date
from cases.models import Case
from cases.services.fees import account
from office.audit.permits import ENDED
from office.standing.reading import standing_for
from office.standing.shapes import Standing
from office.standing.tasks import Ref
from permits.models import Assurance, AssuranceEntry
from reviews.models import Application


def faults(case: Case, fresh: Standing, now: datetime) -> Iterator[str]:
    if standing_for(case, now) != fresh:
        yield "The stored standing differs from the record."
    running = [each.about for each in fresh.items if not each.is_permit and each.state == Application.State.IN_REVIEW]
    for each in Application.objects.filter(pk__in=[ref.pk for ref in running]).select_related("period"):
        if not any(task.due_on == each.clock.due_on for task in fresh.tasks_on(each)):
            yield f"The {each.name} is due on {long_date(each.clock.due_on)}, and no task says so."
    sums = [task for task in fresh.tasks if task.cents]
    if (owing := account.due(case)) and not any(task.cents == abs(owing) for task in sums):
        yield f"{dollars(abs(owing))} is {'owed' if owing > 0 else 'overpaid'}, and no task says so."
    with_tasks = {ref for task in fresh.tasks for ref in (task.about, *task.part_of)}
    for demand in case.demands.filter(closed_on=None):
        if Ref.to(demand) not in with_tasks:
            yield f"{dollars(demand.cents)} is demanded of {demand.payer}, and no task says so."
    yield from _homeless(case, fresh, with_tasks)


def _homeless(case: Case, fresh: Standing, with_tasks: set[Ref]) -> Iterator[str]:
    """Money is at home while it secures an open permit, or waits for a later phase or a transfer."""
    live = {each.about.pk for each in fresh.items if each.about.model == "permits.Permit" and each.state not in ENDED}
    shares = AssuranceEntry.objects.filter(assurance__case=case).order_by()
    for pk, state, permit, cents in shares.values_list("assurance", "assurance__state", "permit").annotate(
        Sum("cents")
    ):
        at_home = permit in live if permit else live and state != Assurance.State.RETURNABLE
        if cents and not at_home and Ref(Assurance._meta.label, pk) not in with_tasks:
            yield f"{dollars(cents)} is held for no open permit, and no task says so."
