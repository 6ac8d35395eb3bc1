"""The morning digest: one email a day to each member of staff for whom something is waiting."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Role, User
from cases import clock, outbox
from cases.access import DESK
from cases.calendar import office_calendar
from cases.formatting import count, date_and_time, long_date, sentence
from cases.letters.wording import Wording, item, plain_text
from cases.models.office import Office, Subscription
from office.alarms.sources import alarms_for
from office.mail import postman
from office.settings.calendar import count_moves
from office.standing.agenda import Agenda, Which
from office.standing.tasks import Task
from office.today.subscriptions import digest_key

say = Wording(Path(__file__).with_suffix(".toml"))
NOT_BEFORE = time(6)
MOST_ROWS = 50


@dataclass(frozen=True)
class Line:
    text: str
    path: str


def readers_due(now: datetime) -> list[User]:
    """If the computer slept through the morning, the digest goes when it wakes."""
    today = clock.day_of(now)
    # The demo sweeps past days, of which the agenda knows nothing.
    if timezone.localtime(now).time() < NOT_BEFORE or today != clock.today():
        return []
    readers = list(User.objects.holding(*Role).filter(pk__in=_not_gathered(now).values("user")))
    return readers if readers and Office.load().mail_tested and office_calendar(today).is_working_day(today) else []


def gather_for(user: User, now: datetime) -> None:
    agenda, today = Agenda(user, now), clock.day_of(now)
    alarms, counts = list(_alarms(user, today)), agenda.counts()
    waiting = len(alarms) + counts[Which.MINE]
    sections = {
        "For you": [*alarms, *_lines(agenda, Which.MINE, counts[Which.MINE], now)],
        "Coming up": list(_lines(agenda, Which.COMING, counts[Which.COMING], now)),
    }
    with transaction.atomic():
        if not _not_gathered(now).filter(user=user).update(gathered_on=today) or not waiting:
            return
        office = Office.load()
        listing = [
            {"type": "items", "heading": title, "items": [_item(line, office) for line in lines]}
            for title, lines in sections.items()
            if lines
        ]
        link = office.link(reverse("subscriptions"))
        text = say("morning_digest", day=today, things=count(waiting, "thing"), link=link)
        opening, *closing = text.blocks
        body, key = plain_text([opening, *listing, *closing]), f"{digest_key(user)}{today}"
        outbox.queue(user.email, text.title, body, now=now, key=key, user=user, for_staff=True, true_through=today)


def _alarms(user: User, today: date) -> Iterator[Line]:
    for alarm in alarms_for(user):
        yield Line(f"{alarm.headline} {alarm.advice}", alarm.path or reverse("home"))
    if user.holds(Role.ADMINISTRATOR, *DESK.staff):
        if failed := postman.failed_for(user).count():
            yield Line(f"{count(failed, 'email')} did not go.", reverse("failed_mail"))
        if moves := count_moves(today, user):
            yield Line(f"{count(moves, 'deadline')} would move with the calendar.", reverse("calendar_moves"))


def _lines(agenda: Agenda, which: Which, total: int, now: datetime) -> Iterator[Line]:
    rows = agenda.rows(which, MOST_ROWS)
    for row in rows:
        first, name = row.tasks[0].task, f"{row.case.number} {row.title}" if row.case else row.title
        path = first.path if agenda.is_mine(first) or not row.case else row.case.get_absolute_url()
        yield Line(f"{name}: {' '.join(_words(each.task, now) for each in row.tasks)}", path)
    if total > len(rows):
        yield Line(f"And {total - len(rows)} more.", f"/?list={which}")


def _words(task: Task, now: datetime) -> str:
    when = date_and_time(task.due_at) if task.due_at else long_date(task.due_on) if task.due_on else ""
    due = when and sentence(f"{'Was due' if task.is_overdue(now) else 'Due'} {when}")
    return f"{sentence(task.text)} {due} {task.silence}"


def _not_gathered(now: datetime) -> QuerySet[Subscription]:
    return Subscription.objects.filter(wants_digest=True).exclude(gathered_on=clock.day_of(now))


def _item(line: Line, office: Office) -> dict[str, str]:
    return item(f"{' '.join(line.text.split())}\n  {office.link(line.path)}")
