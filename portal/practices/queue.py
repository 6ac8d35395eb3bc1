"""Agreements and practices that wait for the office."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from cases.access import not_own_case
from cases.law import law
from cases.together import Found, Reads, counted
from cases.words import count, dollars, long_date
from enforcement.models import PassedOver
from enforcement.models.remedies import UPKEEP_COST_KEY
from ordinance.agreements import first_day_modified
from permits.models.practices import Agreement, Modification, Practice, SpecialCharge, UpkeepNotice, VillageWork
from portal.area import Link, QueueItem
from portal.practices.inventory import visible_to

AGREEMENTS, PRACTICES = "Maintenance agreements", "Ponds and other practices"
_LOOK_AHEAD = timedelta(days=14)
_INSPECTIONS_LISTED = 5


def reads(user: User, today: date) -> Reads:
    submitted = Agreement.objects.filter(not_own_case(user), state=Agreement.State.SUBMITTED)
    pending = Modification.objects.filter(not_own_case(user, "agreement__case"), effective_on=None, dropped_on=None)
    ours = Q(state=UpkeepNotice.State.ANSWERED) | Q(due_on__lt=today)
    notices = UpkeepNotice.objects.open().filter(ours, not_own_case(user, "practice__case"))
    uncharged = VillageWork.objects.filter(
        ~PassedOver.exists_for(UPKEEP_COST_KEY), charge=None, cents__gt=0, entry__notice__isnull=False
    )
    unpaid = SpecialCharge.objects.filter(Q(pay_by=None) | Q(pay_by__lt=today), not_own_case(user), steps=None)
    due = visible_to(user).filter(state=Practice.State.IN_SERVICE, next_inspection_on__lte=today + _LOOK_AHEAD)
    return {
        "agreements": submitted.select_related("case").only("adds_to", "case__number", "case__title"),
        "changes": pending.select_related("agreement__case"),
        "notices_sent": pending.filter(notices__deliveries__is_addressee=True).values_list(
            "pk", "notices__deliveries__sent_on"
        ),
        "notices": notices.select_related("practice"),
        "work": uncharged.filter(not_own_case(user, "entry__practice__case")).select_related("entry__practice"),
        "inspections": due.order_by("next_inspection_on", "pk")[:_INSPECTIONS_LISTED],
        "inspections_due": counted(due),
        "charges": counted(unpaid),
    }


def items(found: Found, today: date) -> Iterator[QueueItem]:
    for each in found["agreements"]:
        link = Link(each.case.name, each.get_absolute_url())
        yield QueueItem(AGREEMENTS, link, f"The {each.name} has been sent in.", "To review", "busy")
    for change in found["changes"]:
        sent = [day for pk, day in found["notices_sent"] if pk == change.pk]
        if sent and all(sent) and first_day_modified(max(sent), law()) <= today:
            link = Link(change.case.name, change.agreement.get_absolute_url())
            yield QueueItem(AGREEMENTS, link, "The notice of a change has run.", "To decide")

    for notice in found["notices"]:
        link = Link(str(notice.practice), notice.practice.get_absolute_url())
        if notice.state == UpkeepNotice.State.ANSWERED:
            yield QueueItem(PRACTICES, link, "The owner says that the work is done.", "To review", "busy")
        else:
            yield QueueItem(PRACTICES, link, f"{notice.title}: due {long_date(notice.due_on)}.", "Overdue", "bad")
    for work in found["work"]:
        link = Link(str(work.entry.practice), work.entry.practice.get_absolute_url())
        yield QueueItem(PRACTICES, link, f"The {law().government}'s work cost {dollars(work.cents)}.", "To charge")
    yield from _inspections(found["inspections"], found["inspections_due"][0], today)

    if number := found["charges"][0]:
        link = Link("Special charges", reverse("special_charges"))
        yield QueueItem("For the tax roll", link, f"{count(number, 'charge')} not paid or on the roll.", "To record")


def _inspections(first: list[Practice], due: int, today: date) -> Iterator[QueueItem]:
    """An imported inventory can fall due all at once, and must not bury the rest of the queue."""
    for practice in first:
        assert practice.next_inspection_on
        label, tone = ("Inspection due", "wait") if practice.next_inspection_on <= today else ("Coming up", "plain")
        text = f"{practice.location}. Inspect by {long_date(practice.next_inspection_on)}."
        yield QueueItem(PRACTICES, Link(str(practice), practice.get_absolute_url()), text, label, tone)
    if more := due - len(first):
        text = f"{more} more are due or coming up."
        yield QueueItem(PRACTICES, Link("The inventory", reverse("practices")), text, "More", "plain")
