"""Puts one person's agenda into words for `office.digest`."""

from collections.abc import Iterator
from datetime import datetime

from django.urls import reverse

from accounts.models import Role, User
from cases.access import DESK
from cases.words import count, long_date, sentence
from office.digest import Line
from office.services import deliveries
from portal.today.agenda import Agenda, Row, agenda_of


def sections_for(user: User, now: datetime) -> dict[str, list[Line]]:
    agenda = agenda_of(user, now)
    sections = {
        "Review queue": [_review(row) for row in agenda.running if _concerns(row, user)],
        "The desk": list(_desk(agenda, user)),
    }
    for section, items in agenda.sections.items():
        sections[section] = [
            Line(f"{item.label}: {item.link.label}. {item.text}", item.link.url, needs_action=item.tone != "plain")
            for item in items
        ]
    if user.holds(*DESK.staff):
        sections["Permits in hand"] = [
            Line(f"{permit.number} {permit.case.name}: {task}", permit.get_absolute_url())
            for permit, task, ours in agenda.permits
            if ours
        ]
    return {title: lines for title, lines in sections.items() if lines}


def _concerns(row: Row, user: User) -> bool:
    """Its reviewer hears of it every day. The desk and the administrator hear once it is about to lapse."""
    if user.holds(Role.REVIEWER) and row.application.assignee_id in (None, user.pk):
        return True
    return row.tone == "bad" and user.holds(Role.ADMINISTRATOR, *DESK.staff)


def _review(row: Row) -> Line:
    application, case = row.application, row.application.case
    text = f"{row.urgency}: {case.number} {case.name}, {application.name}, due {long_date(application.clock.due_on)}."
    unsent = " Its letter is still in the print tray." if row.letter_unsent else ""
    return Line(text + unsent, application.get_absolute_url())


def _desk(agenda: Agenda, user: User) -> Iterator[Line]:
    if agenda.letters:
        yield Line(f"{count(deliveries.tray(user).count(), 'letter')} to print.", reverse("tray"))
    if user.holds(Role.ADMINISTRATOR, *DESK.staff):
        if agenda.failed_mail:
            yield Line(f"{count(agenda.failed_mail, 'email')} did not go.", reverse("failed_mail"))
        if agenda.moves:
            yield Line(f"{count(agenda.moves, 'deadline')} would move with the calendar.", reverse("calendar_moves"))
    if user.holds(*DESK.staff):
        for case in dict.fromkeys(event.case for event in agenda.messages):
            yield Line(f"A message to answer on {case.number} {sentence(case.name)}", case.get_absolute_url())
