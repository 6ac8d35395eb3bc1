"""What enforcement puts on the staff queue."""

from collections.abc import Iterator
from datetime import date

from django.db.models import Exists, OuterRef

from accounts.models import User
from cases.access import not_own_case
from cases.clock import day_of
from cases.law import law
from cases.together import Found, Reads
from cases.words import date_and_time, long_date
from enforcement.models import Action, Appeal, Citation, Complaint, EmergencyWork, Order, Violation
from enforcement.models.appeal import OPEN as OPEN_APPEALS
from enforcement.models.violation import OPEN
from enforcement.services import notices
from ordinance.enforcement import last_day_to_publish
from portal.area import Link, QueueItem

SECTION = "Enforcement"
_NEXT = {
    Violation.State.OPENED: ("Write the notice of violation.", "No notice yet"),
    Violation.State.NOTICE_WRITTEN: ("Hand over or mail the notice, and record it.", "Not served"),
}


def reads(user: User, today: date) -> Reads:
    mine, with_case = not_own_case(user, "violation__case"), "violation__case"
    unverified = Exists(notices.unverified().filter(letter__violations=OuterRef("pk")))
    owed = EmergencyWork.objects.unrecovered().filter(mine, letter__stayed=False)
    late = Order.objects.in_force().filter(mine, due_on__lt=today, violation__state__in=OPEN)
    violations = Violation.objects.filter(not_own_case(user), state__in=OPEN)
    appeals = Appeal.objects.filter(not_own_case(user)).select_related("case")
    return {
        "complaints": Complaint.objects.filter(handled_on=None).defer("description"),
        "actions": Action.objects.overdue(today).filter(mine).select_related(with_case),
        "violations": violations.annotate(unverified=unverified).select_related("case"),
        "orders": late.select_related(with_case),
        "emergencies": owed.exclude(violation__state=Violation.State.DISMISSED).select_related(with_case),
        "citations": Citation.objects.filter(mine, outcome="").select_related(with_case),
        "rulings": appeals.filter(left_to_staff=True),
        "appeals": appeals.filter(state__in=OPEN_APPEALS, left_to_staff=False),
    }


def items(found: Found, today: date) -> Iterator[QueueItem]:
    yield from _complaints(found["complaints"])
    yield from _violations(found)
    yield from _remedies(found, today)
    yield from _appeals([*found["rulings"], *found["appeals"]], today)


def _item(violation: Violation, text: str, label: str, tone: str = "wait") -> QueueItem:
    link = Link(f"{violation.case.name}, {violation.number}", violation.get_absolute_url())
    return QueueItem(SECTION, link, text, label, tone)


def _complaints(complaints: list[Complaint]) -> Iterator[QueueItem]:
    for each in complaints:
        text = f"{each.get_subject_display()}: {each.place}. Received {long_date(each.received_on)}."
        yield QueueItem(
            SECTION, Link(f"Complaint {each.number}", each.get_absolute_url()), text, "New complaint", "busy"
        )


def _violations(found: Found) -> Iterator[QueueItem]:
    for action in found["actions"]:
        yield _item(action.violation, f"Due {long_date(action.due_on)}: {action.text}", "Overdue", "bad")
    for each in found["violations"]:
        if each.state == Violation.State.FIX_REPORTED:
            yield _item(each, f"Reported fixed: {each.title.lower()}. Check it.", "To check")
        elif each.state in _NEXT:
            yield _item(each, *_NEXT[each.state])
        if each.unverified:
            yield _item(each, "The notice was mailed. Try to verify that it arrived.", "Check receipt")


def _remedies(found: Found, today: date) -> Iterator[QueueItem]:
    for order in found["orders"]:
        text = f"{order.get_kind_display()}: the work was due {long_date(order.due_on)}."
        yield _item(order.violation, text, "Overdue", "bad")
    for work in found["emergencies"]:
        yield _item(work.violation, f"Recover the cost of the emergency work of {long_date(work.done_on)}.", "Cost")
    for each in found["citations"]:
        if day_of(each.court_at) < today:
            yield _item(each.violation, f"Record what the court did with citation {each.number}.", "Court date passed")
        else:
            yield _item(each.violation, f"Citation {each.number}: {date_and_time(each.court_at)}", "Court", "plain")


def _appeals(appeals: list[Appeal], today: date) -> Iterator[QueueItem]:
    for each in appeals:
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
