"""Agreements and practices that wait for the office."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from cases.access import not_own_case
from cases.words import count, dollars, long_date
from permits.models.practices import Agreement, Modification, SpecialCharge, UpkeepNotice, VillageWork
from portal.area import Link, QueueItem
from portal.practices.inventory import visible_to

AGREEMENTS, PRACTICES = "Maintenance agreements", "Ponds and other practices"
_LOOK_AHEAD = timedelta(days=14)
_INSPECTIONS_LISTED = 5


def items(user: User, today: date) -> Iterator[QueueItem]:
    for each in Agreement.objects.filter(not_own_case(user), state=Agreement.State.SUBMITTED).select_related("case"):
        link = Link(each.case.name, each.get_absolute_url())
        yield QueueItem(AGREEMENTS, link, f"The {each.name} has been sent in.", "To review", "busy")
    pending = Modification.objects.filter(not_own_case(user, "agreement__case"), effective_on=None, dropped_on=None)
    for change in pending.select_related("agreement__case"):
        if (first := change.first_day) and first <= today:
            link = Link(change.case.name, change.agreement.get_absolute_url())
            yield QueueItem(AGREEMENTS, link, "The notice of a change has run.", "To decide")

    ours = Q(state=UpkeepNotice.State.ANSWERED) | Q(state=UpkeepNotice.State.WAITING, due_on__lt=today)
    for notice in UpkeepNotice.objects.filter(ours, not_own_case(user, "practice__case")).select_related("practice"):
        link = Link(str(notice.practice), notice.practice.get_absolute_url())
        if notice.state == UpkeepNotice.State.ANSWERED:
            yield QueueItem(PRACTICES, link, "The owner says that the work is done.", "To review", "busy")
        else:
            yield QueueItem(PRACTICES, link, f"{notice.title}: due {long_date(notice.due_on)}.", "Overdue", "bad")
    uncharged = VillageWork.objects.filter(charge=None, cents__gt=0).exclude(entry__notice=None)
    for work in uncharged.filter(not_own_case(user, "entry__practice__case")).select_related("entry__practice"):
        link = Link(str(work.entry.practice), work.entry.practice.get_absolute_url())
        yield QueueItem(PRACTICES, link, f"The Village's work cost {dollars(work.cents)}.", "To charge")
    yield from _inspections(user, today)

    due = SpecialCharge.objects.filter(Q(pay_by=None) | Q(pay_by__lt=today), not_own_case(user), steps=None)
    if number := due.count():
        link = Link("Special charges", reverse("special_charges"))
        yield QueueItem("For the tax roll", link, f"{count(number, 'charge')} not paid or on the roll.", "To record")


def _inspections(user: User, today: date) -> Iterator[QueueItem]:
    """An imported inventory can fall due all at once, and must not bury the rest of the queue."""
    due = visible_to(user).filter(next_inspection_on__lte=today + _LOOK_AHEAD).order_by("next_inspection_on", "pk")
    first = list(due[: _INSPECTIONS_LISTED + 1])
    for practice in first[:_INSPECTIONS_LISTED]:
        assert practice.next_inspection_on
        label, tone = ("Inspection due", "wait") if practice.next_inspection_on <= today else ("Coming up", "plain")
        text = f"{practice.location}. Inspect by {long_date(practice.next_inspection_on)}."
        yield QueueItem(PRACTICES, Link(str(practice), practice.get_absolute_url()), text, label, tone)
    if first[_INSPECTIONS_LISTED:]:
        text = f"{due.count() - _INSPECTIONS_LISTED} more are due or coming up."
        yield QueueItem(PRACTICES, Link("The inventory", reverse("practices")), text, "More", "plain")
