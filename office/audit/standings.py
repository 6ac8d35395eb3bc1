"""A case's standing, against its stored copy and the record. A fault here is the program's, so it is no task."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Sum

from cases.models import Case
from cases.services import account
from cases.words import dollars, long_date
from office.standing import statuses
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
    """Money that secures no permit is at home only while it waits for a later phase or a transfer."""
    unplaced = AssuranceEntry.objects.filter(assurance__case=case, permit=None).order_by()
    for pk, state, cents in unplaced.values_list("assurance", "assurance__state").annotate(held=Sum("cents")):
        awaited = state != Assurance.State.RETURNABLE and fresh.status.key in {each.key for each in statuses.OPEN}
        if cents and not awaited and Ref(Assurance._meta.label, pk) not in with_tasks:
            yield f"{dollars(cents)} is held for no permit, and no task says so."
