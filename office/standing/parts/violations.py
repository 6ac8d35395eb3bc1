"""Complaints, violations and their remedies: what is due, and what stops work."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Prefetch
from django.urls import reverse

from accounts.models import Role
from cases.clock import day_of
from cases.formatting import date_and_time, long_date, sentence
from cases.models import Delivery, Letter
from enforcement.models import Citation, Complaint, EmergencyWork, Order, Referral, Violation
from enforcement.models.violation import NOTICE
from enforcement.services.notices import BY_MAIL, SERVED
from office.standing import statuses
from office.standing.facts import Facts
from office.standing.shapes import Alert, Link, SeenBy, Standing, Stop
from office.standing.tasks import DeadlineKind, LooseTask, Ref, Task, TaskKind, Turn, task

State = Violation.State
_DESK = (Role.CLERK, Role.REVIEWER)
_FIELD = (Role.INSPECTOR, *_DESK)

COMPLAINT = TaskKind("violations.complaint", Turn.OFFICE, _FIELD, "Read it")
NAME_OWNER = TaskKind("violations.name_owner", Turn.OFFICE, _FIELD, "Name them")
WRITE_NOTICE = TaskKind("violations.write_notice", Turn.OFFICE, _FIELD, "Write it")
SERVE = TaskKind("violations.serve", Turn.OFFICE, (Role.INSPECTOR,), "Record it")  # The desk has it in the tray.
CHECK_RECEIPT = TaskKind("violations.check_receipt", Turn.OFFICE, _FIELD, "Check receipt")
CHECK_FIX = TaskKind("violations.check_fix", Turn.OFFICE, _FIELD, "Check the fix")
CORRECT = TaskKind("violations.correct", Turn.APPLICANT, _FIELD, "Report that it is fixed")
ACTION = TaskKind(
    "violations.action", Turn.APPLICANT, _FIELD, "See the violation", deadline=DeadlineKind.REMEDIAL_ACTION
)
ORDERED_WORK = TaskKind("violations.ordered_work", Turn.APPLICANT, _FIELD, "See the order", deadline=DeadlineKind.ORDER)
RECOVER = TaskKind("violations.recover", Turn.OFFICE, _DESK, "Recover the cost")
COURT = TaskKind("violations.court", Turn.OUTSIDE, _FIELD, "See the citation", deadline=DeadlineKind.COURT_DATE)
COURT_OUTCOME = TaskKind("violations.court_outcome", Turn.OFFICE, _FIELD, "Record it", deadline=DeadlineKind.COURT_DATE)
REFERRED = TaskKind("violations.referred", Turn.OUTSIDE, _DESK, "Record news of it")

_UNREAD = ("letter__html", "letter__content", "letter__facts")


def add(facts: Facts, standing: Standing) -> None:
    violations = {each.pk: each for each in facts.case.violations.select_related("permit")}
    if not (facts.applications or facts.permits or facts.case.owner):
        link = Link("Name them", reverse("name_landowner", args=[facts.case.number]))
        standing.alerts.append(Alert("The landowner is not known.", link, seen_by=SeenBy.STAFF))
    if not violations:
        return
    letters = _papers(violations)
    orders = list(
        Order.objects.filter(violation__in=violations, lifted_on=None).select_related("letter").defer(*_UNREAD)
    )
    for order in orders:
        order.violation = violations[order.violation_id]
        _add_order(facts, standing, order)
    for violation in violations.values():
        papers = letters[violation.pk]
        standing.tasks += _service(violation, papers)
        if violation.is_open:
            _add_open(facts, standing, violation, [each for each in papers if each.kind == NOTICE], orders)
    standing.tasks += _what_outlives(facts, violations)


def loose_tasks(now: datetime) -> list[LooseTask]:
    """Not where it is: staff whom it may concern read these too, and the reporter's words could identify them."""
    return [
        LooseTask(
            f"Complaint {each.number}",
            task(
                COMPLAINT,
                each,
                f"Look into a complaint of {long_date(each.received_on)}: {each.get_subject_display().lower()}.",
                each.get_absolute_url(),
            ),
        )
        for each in Complaint.objects.filter(handled_on=None).defer("description")
    ]


def _papers(violations: dict[int, Violation]) -> dict[int, list[Letter]]:
    """Each violation's letters that must be served."""
    links = Violation.letters.through.objects.filter(
        violation__in=violations, letter__kind__in=SERVED, letter__canceled=False
    )
    addressed = Prefetch("letter__deliveries", Delivery.objects.filter(is_addressee=True))
    found: dict[int, list[Letter]] = {pk: [] for pk in violations}
    for link in links.select_related("letter").defer(*_UNREAD).prefetch_related(addressed).order_by("letter"):
        found[link.violation_id].append(link.letter)
    return found


def _service(violation: Violation, papers: list[Letter]) -> Iterator[Task]:
    notice = next((each for each in reversed(papers) if each.kind == NOTICE), None)
    for letter in papers:
        delivery, path = letter.addressed, reverse("record_service", args=[letter.pk])
        if letter.is_waiting:
            text = f"Serve “{letter.title}”, and record it."
            yield task(SERVE, letter, text, path, urgent=letter.kind == Order.Kind.STOP_WORK, part_of=[violation])
        elif letter != notice or not violation.is_open:
            continue
        elif delivery.came_back and delivery.state != Delivery.State.CANCELED:
            text = f"“{letter.title}” came back. Hand it over, or find another address for {delivery.name}."
            yield task(SERVE, letter, sentence(text), path, urgent=True, part_of=[violation])
        elif (
            delivery.how in BY_MAIL
            and not delivery.came_back
            and not letter.receipt_checks.filter(struck=False).exists()
        ):
            text = f"The notice of violation {violation.number} was mailed. Try to verify that it arrived."
            yield task(CHECK_RECEIPT, letter, text, reverse("check_receipt", args=[letter.pk]), part_of=[violation])


def _add_open(
    facts: Facts, standing: Standing, violation: Violation, notices: list[Letter], orders: list[Order]
) -> None:
    number, path, part_of = violation.number, violation.get_absolute_url(), [violation, violation.permit]
    stayed, title = any(each.stayed for each in notices), violation.title.lower()
    standing.alerts.append(
        Alert(f"Open violation: {title}.", Link(f"See violation {number}", path), "error", about=Ref.to(violation))
    )
    actions = list(violation.actions.filter(replaced=False, done_on=None))
    served = bool(notices and notices[-1].sent_on)
    reported = violation.state == State.FIX_REPORTED
    if reported or (served and not actions):
        text = f"Check violation {number}, {title}: {'it is reported fixed' if reported else 'every action is done'}."
        standing.tasks.append(task(CHECK_FIX, violation, text, reverse("verify_fix", args=[number]), part_of=part_of))
    elif not notices and (facts.case.owner or violation.responsible.exists()):
        text, where = f"Write the notice of violation {number}.", reverse("violation_notice", args=[number])
        standing.tasks.append(task(WRITE_NOTICE, violation, text, where, part_of=part_of))
    elif not notices:
        text, where = (
            "Name the landowner, so that a notice can go.",
            reverse("name_landowner", args=[facts.case.number]),
        )
        standing.tasks.append(task(NAME_OWNER, violation, text, where, part_of=part_of))
    for action in actions if served else ():
        standing.tasks.append(
            task(
                ACTION,
                action,
                sentence(action.text),
                path,
                due=action.due_on,
                silence="Each day is a separate offense.",
                stayed=stayed,
                part_of=part_of,
                listed_as=f"Remedial action due: {action.text}",
            )
        )
    if not (served or reported) and any(each.violation == violation and each.letter.sent_on for each in orders):
        text = f"Correct violation {number}, and tell the office when it is done."
        standing.tasks.append(task(CORRECT, violation, text, reverse("report_fix", args=[number]), part_of=part_of))


def _add_order(facts: Facts, standing: Standing, order: Order) -> None:
    """An appeal of the notice alone leaves the order binding."""
    letter, violation, name = order.letter, order.violation, order.get_kind_display()
    permit = next((each for each in facts.permits if each.pk == order.permit_id), None)
    if permit and not permit.is_open:
        return
    link, about, issued = Link("Read the order", letter.get_absolute_url()), Ref.to(order), long_date(order.issued_on)
    if not letter.sent_on:
        standing.alerts.append(Alert(f"{name} of {issued}: it binds once it is served.", link, "warning", about=about))
        return
    if letter.stayed:
        standing.alerts.append(Alert(f"{name} of {issued}: stayed by an appeal.", link, about=about))
    if order.kind == Order.Kind.STOP_WORK:
        told = f"A stop-work order was issued on {issued}."
        if letter.stayed:
            text = f"{told} It is on hold while it is appealed."
            standing.alerts.append(Alert(text, level="warning", seen_by=SeenBy.PUBLIC, about=about))
        else:
            standing.stops.append(
                Stop(statuses.STOPPED, f"{told} Only work that corrects the violation is allowed.", link)
            )
    elif not letter.stayed:
        standing.alerts.append(Alert(f"{name} of {issued}: in force.", link, "error", about=about))
    if order.due_on and violation.is_open:
        standing.tasks.append(
            task(
                ORDERED_WORK,
                order,
                sentence(f"Stabilize the site. {order.work}".strip() if permit else order.work),
                violation.get_absolute_url(),
                due=order.due_on,
                silence="The office may do it, and charge the cost.",
                stayed=letter.stayed,
                part_of=[violation, permit or violation.permit],
                listed_as=f"Work due under the {name.lower()}",
            )
        )


def _what_outlives(facts: Facts, violations: dict[int, Violation]) -> Iterator[Task]:
    """Costs, citations and referrals go on after their violation is closed."""
    standing = [pk for pk, each in violations.items() if each.state != State.DISMISSED]
    for work in EmergencyWork.objects.unrecovered().filter(violation__in=standing, letter__stayed=False):
        violation = violations[work.violation_id]
        text = f"Recover the cost of the emergency work of {long_date(work.done_on)}."
        yield task(RECOVER, work, text, violation.get_absolute_url(), part_of=[violation, violation.permit])
    for cited in Citation.objects.filter(violation__in=violations, outcome=""):
        violation = violations[cited.violation_id]
        kind, path = COURT, violation.get_absolute_url()
        text = f"Citation {cited.number} goes before the court on {date_and_time(cited.court_at)}"
        if facts.passed(day_of(cited.court_at)):
            kind, path = COURT_OUTCOME, reverse("citation_outcome", args=[cited.number])
            text = f"Record what the court did with citation {cited.number}."
        name = f"Court date for citation {cited.number}"
        yield task(
            kind, cited, sentence(text), path, due=cited.court_at, who="The court", part_of=[violation], listed_as=name
        )
    for referral in Referral.objects.filter(
        violation__in=standing, outcome_on=None, struck=False, letter__canceled=False
    ):
        violation, path = violations[referral.violation_id], reverse("referral_result", args=[referral.pk])
        text = f"Violation {violation.number} is with the attorney."
        yield task(REFERRED, referral, text, path, who="The attorney", part_of=[violation])
