"""Letters and emails that have not reached their readers."""

from datetime import date

from django.db.models import Q
from django.urls import reverse

from cases.access import DESK
from cases.models import Delivery, Letter
from cases.models.letters import READY
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import TaskKind, Turn, task
from reviews.models import Application
from reviews.services.notice_effects import application_of

TO_PRINT = TaskKind("letters.to_print", Turn.OFFICE, DESK.staff, "Print")
PRINTED = TaskKind("letters.printed", Turn.OFFICE, DESK.staff, "Record it")
EMAIL_NOT_GONE = TaskKind("letters.email_not_gone", Turn.OFFICE, DESK.staff, "Print")
CAME_BACK = TaskKind("letters.came_back", Turn.OFFICE, DESK.staff, "Send again")
OUTDATED = TaskKind("letters.outdated_printout", Turn.OFFICE, DESK.staff, "Say which")

State = Delivery.State
_UNREAD = ("letter__html", "letter__content", "letter__facts", "letter__printed_as", "mail__body")


def add(facts: Facts, standing: Standing) -> None:
    in_hand = Q(state__in=READY) | Q(state=State.CANCELED, printed_on__isnull=False)
    deliveries = Delivery.objects.filter(in_hand, letter__case=facts.case).select_related("letter", "mail")
    for delivery in deliveries.defer(*_UNREAD):
        if delivery.state == State.EMAILING and not facts.reached(delivery.in_tray_from):
            continue
        letter, (kind, text) = delivery.letter, _what_to_do(delivery)
        application = _whose_notice(letter, facts) if delivery.is_addressee and not letter.canceled else None
        running = bool(application and facts.state_of_application(application) == Application.State.IN_REVIEW)
        due = _last_day(application, letter) if application and (running or delivery.came_back) else None
        standing.tasks.append(
            task(
                kind,
                delivery,
                text,
                f"{reverse('tray')}?letter={letter.pk}",
                due=due,
                silence="The review clock runs until it is sent." if running and letter.is_waiting else "",
                urgent=running or delivery.came_back or kind == OUTDATED,
                part_of=[letter, application],
            )
        )


def _what_to_do(delivery: Delivery) -> tuple[TaskKind, str]:
    letter = f"“{delivery.letter.title}” to {delivery.name}"
    if delivery.state == State.PRINTED:
        return PRINTED, f"Send {letter}, and record it."
    if delivery.printed_on:
        return OUTDATED, f"The printout of {letter} is out of date. Throw it away, or say that it had gone."
    if delivery.came_back:
        return CAME_BACK, f"{letter} came back. Check the address, and send it again."
    if delivery.state == State.EMAILING:
        return EMAIL_NOT_GONE, f"The email of {letter} has not gone. Send it on paper."
    return TO_PRINT, f"Print and send {letter}."


def _whose_notice(letter: Letter, facts: Facts) -> Application | None:
    about = application_of(letter) if letter.stops_clock else None
    return next((each for each in facts.applications if each == about), None)


def _last_day(application: Application, letter: Letter) -> date:
    """Of the period that the letter ends, which an answer may since have replaced."""
    ended = application.periods.filter(ended_on=letter.sent_on).first() if letter.sent_on else None
    return (ended or application.clock).due_on
