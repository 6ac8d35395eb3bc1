"""Works a standing out from the record. Services and endings ask this, and never the stored copy."""

from dataclasses import replace
from datetime import date, datetime

from cases.models import Case
from office.standing import statuses
from office.standing.facts import Facts
from office.standing.parts import (
    appeals,
    applications,
    assurances,
    audit,
    bmps,
    close_out,
    construction,
    fees,
    letters,
    messages,
    permits,
    reminders,
    violations,
)
from office.standing.shapes import Item, Standing, Stop
from office.standing.tasks import LooseTask

PARTS = (
    applications,
    permits,
    violations,
    appeals,
    construction,
    close_out,
    bmps,
    assurances,
    fees,
    messages,
    letters,
    audit,
    reminders,
)
_LIVE = {each.key for each in statuses.LIVE_PERMIT}


def standing_of(case: Case, now: datetime) -> Standing:
    facts, standing = Facts(case, now), Standing()
    for part in PARTS:
        part.add(facts, standing)
    standing.stops.sort(key=lambda stop: statuses.RANK[stop.status.key])
    standing.items = [_under(standing.stops, each) for each in standing.items]
    standing.tasks.sort(key=lambda each: (not each.urgent, each.due_on or date.max))
    if standing.tasks and (given := _given(case)):
        standing.tasks = [replace(each, assignee=given.get(each.identity, each.assignee)) for each in standing.tasks]
    standing.changes_at = facts.next_change
    return standing


def loose_tasks(now: datetime) -> list[LooseTask]:
    return [each for part in PARTS if hasattr(part, "loose_tasks") for each in part.loose_tasks(now)]


def _given(case: Case) -> dict[str, int]:
    """A colleague who has since become a party to the case no longer sees its tasks, so cannot keep them."""
    given = dict(case.handovers.values_list("task", "to"))
    parties = set(case.parties.filter(ended_on=None).values_list("user", flat=True)) if given else set()
    return {task: user for task, user in given.items() if user not in parties}


def _under(stops: list[Stop], item: Item) -> Item:
    """Done here, after every part, so that no part can say that work may go ahead while another says it may not."""
    on_site = item.may_work or item.status.key in _LIVE
    barring = [stop for stop in stops if stop.bars == item.about or (on_site and not stop.bars)]
    if not barring:
        return item
    status = min(barring[0].status, item.status, key=lambda each: statuses.RANK[each.key])
    why = " ".join(dict.fromkeys(stop.why for stop in barring))
    if item.may_work or barring[0].status.key == statuses.REVOKED.key:  # Its own words would say that it stands.
        return replace(item, status=status, text=why, staff_text="", may_work=False, action=None)
    return replace(
        item, status=status, text=f"{why} {item.text}", staff_text=item.staff_text and f"{why} {item.staff_text}"
    )
