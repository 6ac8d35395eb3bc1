"""What enforcement puts on the staff queue."""

from collections.abc import Iterator
from datetime import date

from django.db.models import Exists, OuterRef, Q

from accounts.models import User
from cases.access import not_own_case
from cases.clock import day_of
from cases.law import law
from cases.words import date_and_time, long_date
from enforcement.models import Action, Appeal, Citation, Complaint, Cost, EmergencyWork, Order, Violation
from enforcement.models.appeal import OPEN as OPEN_APPEALS
from enforcement.models.violation import OPEN
from enforcement.services import notices
from ordinance.enforcement import last_day_to_publish
from portal.area import Link, QueueItem

SECTION = "Enforcement"
_NEXT = {
    Violation.State.OPENED: ("Write the notice of violation.", "No notice yet"),
    Violation.State.NOTICE_WRITTEN: ("Hand over or mail the notice, and record it.", "Not served"),
    Violation.State.FIX_REPORTED: ("It is reported fixed. Check it.", "To check"),
}


def items(user: User, today: date) -> Iterator[QueueItem]:
    yield from _complaints()
    yield from _violations(user, today)
    yield from _remedies(user, today)
    yield from _appeals(user, today)


def _item(violation: Violation, text: str, label: str, tone: str = "wait") -> QueueItem:
    link = Link(f"{violation.case.name}, {violation.number}", violation.get_absolute_url())
    return QueueItem(SECTION, link, text, label, tone)


def _complaints() -> Iterator[QueueItem]:
    for each in Complaint.objects.filter(handled_on=None):
        text = f"{each.get_subject_display()}: {each.place}. Received {long_date(each.received_on)}."
        yield QueueItem(
            SECTION, Link(f"Complaint {each.number}", each.get_absolute_url()), text, "New complaint", "busy"
        )


def _violations(user: User, today: date) -> Iterator[QueueItem]:
    mine = not_own_case(user, "violation__case")
    for action in Action.objects.overdue(today).filter(mine).select_related("violation__case"):
        yield _item(action.violation, f"Due {long_date(action.due_on)}: {action.text}", "Overdue", "bad")
    unverified = Exists(notices.unverified().filter(letter__violations=OuterRef("pk")))
    waiting = Violation.objects.filter(not_own_case(user), state__in=OPEN).annotate(unverified=unverified)
    for each in waiting.select_related("case"):
        if each.state in _NEXT:
            yield _item(each, *_NEXT[each.state])
        if each.unverified:
            yield _item(each, "The notice was mailed. Try to verify that it arrived.", "Check receipt")


def _remedies(user: User, today: date) -> Iterator[QueueItem]:
    mine = not_own_case(user, "violation__case")
    late = Order.objects.in_force().filter(mine, due_on__lt=today, violation__state__in=OPEN)
    for order in late.select_related("violation__case"):
        assert order.due_on
        text = f"{order.get_kind_display()}: the work was due {long_date(order.due_on)}."
        yield _item(order.violation, text, "Overdue", "bad")
    unpaid = Q(costs=None) | Q(pk__in=Cost.objects.filter(notice__isnull=False, notice__closed_on=None).values("work"))
    owed = EmergencyWork.objects.filter(mine, unpaid, set_aside=False, letter__stayed=False)
    for work in owed.exclude(violation__state=Violation.State.DISMISSED).select_related("violation__case").distinct():
        yield _item(work.violation, f"Recover the cost of the emergency work of {long_date(work.done_on)}.", "Cost")
    for each in Citation.objects.filter(mine, outcome="").select_related("violation__case"):
        if day_of(each.court_at) < today:
            yield _item(each.violation, f"Record what the court did with citation {each.number}.", "Court date passed")
        else:
            yield _item(each.violation, f"Citation {each.number}: {date_and_time(each.court_at)}", "Court", "plain")


def _appeals(user: User, today: date) -> Iterator[QueueItem]:
    waiting = Appeal.objects.filter(not_own_case(user), Q(state__in=OPEN_APPEALS) | Q(left_to_staff=True))
    for each in waiting.select_related("case"):
        link = Link(f"{each.case.name if each.case else each.name}, {each.number}", each.get_absolute_url())
        yield QueueItem("Appeals", link, *_next_on(each, today))


def _next_on(appeal: Appeal, today: date) -> tuple[str, str, str]:
    if appeal.left_to_staff:
        return "Put the Board's decision into effect.", appeal.get_state_display(), "bad"
    if not appeal.case_id:
        return "Match it to its case today: an appeal stays the decision.", "New appeal", "bad"
    label = "Decision stayed" if appeal.stays else "Stay lifted"
    if appeal.hearing_at and day_of(appeal.hearing_at) < today:
        return "The hearing is over. Record the Board's decision.", label, "wait"
    steps = [] if appeal.record_sent_on else ["Send the case file to the Board."]
    if not appeal.hearing_at:
        return " ".join([*steps, "Set the hearing."]), label, "wait"
    if not appeal.last_published_on:
        last_day = last_day_to_publish(day_of(appeal.hearing_at), law())
        steps.append(f"Publish the notice twice by {long_date(last_day)}, and record it.")
    return " ".join([*steps, f"Hearing {date_and_time(appeal.hearing_at)}"]), label, "wait" if steps else "plain"
