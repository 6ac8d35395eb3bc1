"""The staff home page: one list of what to do, the most urgent first."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import dateformat, timezone

from accounts.models import Role
from cases import clock
from cases.access import DESK
from cases.formatting import listed
from office import background
from office.alarms.sources import alarms_for
from office.mail import postman
from office.settings.calendar import count_moves
from office.settings.configuration import setup_tasks
from office.standing.agenda import Agenda, Row, Which
from office.standing.placing import Place, Placed
from office.standing.tasks import Task, Turn
from portal.shared.parameters import whole_number
from portal.shared.rules import public, user_of

ROWS_SHOWN, MORE = 7, 50
_TITLES = {
    Which.MINE: "Mine",
    Which.WAITING: "Waiting on others",
    Which.COMING: "Coming up",
    Which.EVERYONE: "Everyone's",
}
_NOTHING = {
    Which.MINE: "Nothing needs you now.",
    Which.WAITING: "You are waiting on nobody.",
    Which.COMING: "Nothing comes up in the next 30 days.",
    Which.EVERYONE: "Nothing is open.",
}


@dataclass(frozen=True)
class Line:
    task: Task
    when: str
    tone: str
    whose: str
    can_do: bool
    can_give: bool


def today(request: HttpRequest) -> HttpResponse:
    user, now = user_of(request), clock.now()
    which = next((each for each in Which if each == request.GET.get("list")), Which.MINE)
    asked = whole_number(request.GET.get("rows", ""), digits=5)
    agenda = Agenda(user, now)
    rows = agenda.rows(which, ROWS_SHOWN if asked is None else max(asked, 1))
    counts = agenda.counts()
    context = {
        "tabs": [(each.value, title, counts[each]) for each, title in _TITLES.items()],
        "which": which.value,
        "rows": [(row, *_lines(row, which, agenda, now)) for row in rows],
        "nothing": _NOTHING[which],
        "left_out": counts[which] - len(rows),
        "more": len(rows) + MORE,
        "alarms": alarms_for(user),
        "failed_mail": postman.failed_for(user).count(),
        "moves": count_moves(clock.day_of(now), user),
        "stalled": background.sweep_is_older_than(background.STALLED_AFTER),
        "setup_left": [task for task in setup_tasks(now) if not task.done] if user.holds(Role.ADMINISTRATOR) else [],
    }
    return render(request, "today/today.html", context)


def _lines(row: Row, which: Which, agenda: Agenda, now: datetime) -> tuple[list[Line], list[Line]]:
    """Those shown, and those folded. A colleague's close deadline must not fold away what I can do about it."""
    lines = [_line(each, agenda, now) for each in row.tasks]
    mine = next((each for each in lines if agenda.is_mine(each.task)), lines[0]) if which == Which.MINE else lines[0]
    shown = [each for each in lines if each is lines[0] or each is mine]
    return shown, [each for each in lines if each is not lines[0] and each is not mine]


def _line(each: Placed, agenda: Agenda, now: datetime) -> Line:
    task, ours = each.task, each.place == Place.NOW or each.task.turn == Turn.OFFICE
    pressing = each.for_all or task.is_overdue(now) or (task.urgent and not task.stayed)
    tone = "bad" if pressing else "wait" if each.place == Place.NOW else "plain"
    can_do = agenda.user.holds(*(task.kind.roles or DESK.staff))
    return Line(task, _when(task, now), tone, _whose(task, agenda), can_do, ours and bool(task.kind.roles))


def _when(task: Task, now: datetime) -> str:
    today = clock.day_of(now)
    if task.stayed:
        return "Stayed"
    if not task.due_on:
        return "Urgent" if task.urgent else ""
    day = dateformat.format(task.due_on, "M j" if abs((task.due_on - today).days) < 180 else "M j, Y")
    hour = dateformat.format(timezone.localtime(task.due_at), ", g:i a") if task.due_at else ""
    return f"{'Was due' if task.is_overdue(now) else 'Due'} {'today' if task.due_on == today else day}{hour}"


def _whose(task: Task, agenda: Agenda) -> str:
    if task.turn != Turn.OFFICE:
        return task.who or ("Applicant" if task.turn == Turn.APPLICANT else "Others")
    if agenda.is_mine(task):
        return ""
    if task.assignee in agenda.staff:
        return agenda.staff[task.assignee]
    return listed(task.kind.roles, "or").capitalize()


@public
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "public/home.html")
    return today(request) if user_of(request).roles else redirect("my_cases")
