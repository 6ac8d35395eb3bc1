"""The private calendar feed. Its link is the only key, because a calendar program cannot sign in."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from django.http import Http404, HttpRequest, HttpResponse
from icalendar import Calendar, Event, Timezone, TimezoneStandard

from accounts.models import User
from cases import clock
from cases.access import DESK
from cases.models import Office
from office.standing.agenda import Agenda, Row, Which
from office.standing.deadlines import SITE_INSPECTIONS, deadlines
from office.standing.tasks import DeadlineKind, Task, Turn
from office.today import subscriptions
from portal.shared.lists.visible import office_cases
from portal.shared.rules import public

_LONGEST_SUMMARY, _MOST_ROWS = 250, 1000
# A calendar program may look only once a day, which is too seldom for what comes and goes within one.
_KINDS = frozenset(DeadlineKind) - SITE_INSPECTIONS - {DeadlineKind.SITE_REPAIR}


@public
def feed(request: HttpRequest, token: str) -> HttpResponse:
    if not (user := subscriptions.reader_of(token)):
        raise Http404
    office, now, calendar = Office.load(), clock.now(), Calendar()
    calendar.add("prodid", "-//Stormdesk//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Stormwater deadlines")
    calendar.add("x-published-ttl", "PT1H")
    kinds = _KINDS if user.holds(*DESK.staff) else _KINDS - {DeadlineKind.ASSURANCE_EXPIRY}
    for each in deadlines(office_cases(user), now, kinds):
        identity = f"{each.task.about.model}:{each.task.about.pk}"
        summary = f"{each.what} ({each.case.number} {each.case.name})"
        calendar.add_component(_event(each.task, identity, summary, office, now))
    for row, task in _own_dates(user, now):
        summary = f"{task.text} ({f'{row.case.number} ' if row.case else ''}{row.title})"
        calendar.add_component(_event(task, task.identity, summary, office, now))
    if not calendar.subcomponents:  # RFC 5545, 3.6, asks for one at least. A time zone shows as nothing.
        calendar.add_component(_utc())
    headers = {"Cache-Control": "private, no-store", "X-Robots-Tag": "noindex"}
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8", headers=headers)


def _utc() -> Timezone:
    zone, rule = Timezone(), TimezoneStandard()
    zone.add("tzid", "Etc/UTC")
    rule.add("dtstart", datetime.fromisoformat("1970-01-01T00:00"))
    rule.add("tzoffsetfrom", timedelta())
    rule.add("tzoffsetto", timedelta())
    zone.add_component(rule)
    return zone


def _own_dates(user: User, now: datetime) -> Iterator[tuple[Row, Task]]:
    """The other dates on their own lists, such as reminders."""
    agenda = Agenda(user, now)
    for row in (*agenda.rows(Which.MINE, _MOST_ROWS), *agenda.rows(Which.COMING, _MOST_ROWS)):
        for task in (each.task for each in row.tasks):
            if task.due_on and task.turn == Turn.OFFICE and not task.kind.deadline:
                yield row, task


def _event(task: Task, identity: str, summary: str, office: Office, now: datetime) -> Event:
    event, when = Event(), task.due_at or task.due_on
    assert when
    # The same record keeps its UID, so a date that moves is moved and not repeated.
    event.add("uid", f"{sha256(f'{office.name}:{identity}'.encode()).hexdigest()[:32]}@stormdesk")
    event.add("dtstamp", now.astimezone(UTC))
    if isinstance(when, datetime):
        event.add("dtstart", when.astimezone(UTC))
        event.add("dtend", when.astimezone(UTC) + timedelta(hours=1))
    else:
        event.add("dtstart", when)
        event.add("dtend", when + timedelta(days=1))
        event.add("transp", "TRANSPARENT")
    event.add("summary", _one_line(summary))
    # Some calendars read a description as HTML, so nothing that an applicant typed goes there.
    event.add("description", office.link(task.staff_path or task.path))
    return event


def _one_line(text: str) -> str:
    """icalendar would read a typed backslash and N as a line break."""
    printable = "".join(each if each.isprintable() else " " for each in text.replace("\\N", "\\ N"))
    return " ".join(printable.split())[:_LONGEST_SUMMARY]
