from collections.abc import Iterable, Iterator
from datetime import date, datetime

from django.urls import reverse

from accounts.models import Role, User
from cases.clock import day_of
from cases.models import Case, Party
from cases.together import Found, Reads, one_of, one_of_each, prepared_on_case
from cases.words import long_date, sentence
from enforcement.models import Order
from enforcement.models.appeal import PENDING
from enforcement.models.remedies import OrderQuerySet
from enforcement.models.violation import OPEN
from permits.models import Permit
from portal.area import Area, Link, Note, QueueItem
from portal.enforcement import queue
from portal.rules import Can
from reviews.models import Application


class Enforcement(Area):
    def public_links(self) -> Iterable[Link]:
        return Link("Report a problem", reverse("report")), Link("Appeal a decision", reverse("how_to_appeal"))

    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Enforcement", reverse("enforcement"))]

    def settings_links(self, user: User) -> Iterator[Note]:
        if user.holds(Role.ADMINISTRATOR):
            text = "Who may issue citations, cash deposits, the court, the attorney and the time to appeal."
            yield Note(text, Link("Enforcement", reverse("settings_enforcement")))

    def queue_reads(self, user: User, today: date) -> Reads:
        return queue.reads(user, today)

    def queue(self, found: Found, now: datetime) -> Iterable[QueueItem]:
        return queue.items(found, day_of(now))

    def case_tabs(self, case: Case, can: Can) -> Iterator[Link]:
        # Most applicants never meet enforcement, and should not be shown its tab.
        if can.staff or any(_for_tab(case).values()):
            yield Link("Enforcement and appeals", reverse("case_enforcement", args=[case.number]))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterator[Note]:
        found = _for_notes(case)
        for order in found["orders"]:
            stayed = order.letter.stayed
            text = f"{order.get_kind_display()} of {long_date(order.issued_on)}: "
            text += "stayed by an appeal." if stayed else "in force."
            yield Note(text, Link("Read the order", order.letter.get_absolute_url()), "info" if stayed else "error")
        for violation in found["violations"]:
            link = Link(f"See violation {violation.number}", violation.get_absolute_url())
            yield Note(f"Open violation: {violation.title.lower()}.", link, "error")
        for appeal in found["appeals"]:
            stay = "It is stayed until the Board decides." if appeal.stays else "It is not stayed."
            link = Link(f"See appeal {appeal.number}", appeal.get_absolute_url())
            yield Note(f"Under appeal: {sentence(appeal.decision)} {stay}", link)
        if can.inspect and case.opened_on and not found["owner"]:
            yield Note("The landowner is not known.", Link("Name them", reverse("name_landowner", args=[case.number])))

    def case_actions(self, case: Case, can: Can) -> Iterator[Link]:
        if can.inspect:
            yield Link("Open a violation", reverse("open_violation", args=[case.number]))
        if can.file and case.opened_on:
            label = "Appeal a decision" if can.party else "Enter a paper appeal"
            yield Link(label, reverse("appeal_on_case", args=[case.number]))
        if can.staff:
            yield Link("The case file (PDF)", reverse("case_file", args=[case.number]))

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        if can.party and application.state == Application.State.DISAPPROVED:
            decision = application.decisions.exclude(effective_on=None).last()
            url = reverse("appeal_on_case", args=[application.case.number])
            yield Link("Appeal this decision", f"{url}?letter={decision.letter_id if decision else ''}")

    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        for violation in permit.case.violations.filter(state__in=OPEN):
            yield Link(f"Open violation {violation.number}", violation.get_absolute_url())

    def public_notes(self, case: Case) -> Iterator[Note]:
        for order in _standing_orders(case).filter(kind=Order.Kind.STOP_WORK):
            issued = f"A stop-work order was issued on {long_date(order.issued_on)}."
            if order.letter.stayed:
                yield Note(f"{issued} It is on hold while it is appealed.", level="warning")
            else:
                yield Note(f"{issued} Only work that corrects the violation is allowed.", level="error")


def _standing_orders(case: Case) -> OrderQuerySet:
    return (
        Order.objects.filter(violation__case=case, lifted_on=None)
        .exclude(permit__state=Permit.State.TERMINATED)
        .select_related("letter")
        .defer("letter__html", "letter__content")
    )


@prepared_on_case
def _for_notes(case: Case) -> Reads:
    return {
        "orders": _standing_orders(case),
        "violations": case.violations.filter(state__in=OPEN),
        "appeals": case.appeals.filter(state__in=PENDING),
        "owner": one_of(case.parties.filter(role=Party.Role.OWNER, ended_on=None)),
    }


@prepared_on_case
def _for_tab(case: Case) -> Reads:
    return one_of_each(case.violations.all(), case.appeals.all())
