"""The private calendar feed. Its link is the only key, because a calendar program cannot sign in."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256

from django.http import Http404, HttpRequest, HttpResponse
from icalendar import Calendar, Event

from cases import clock
from cases.access import DESK
from cases.models import Office
from office.services import subscriptions
from portal.finding.visible import office_cases
from portal.rules import public
from portal.today.deadlines import SITE_INSPECTIONS, Deadline, Kind, deadlines

_LONGEST_SUMMARY = 250
# A calendar program may look only once a day, which is too seldom for what comes and goes within one.
_KINDS = frozenset(Kind) - SITE_INSPECTIONS - {Kind.SITE_REPAIR}


@public
def feed(request: HttpRequest, token: str) -> HttpResponse:
    if not (user := subscriptions.reader_of(token)):
        raise Http404
    office, now, calendar = Office.load(), clock.now(), Calendar()
    calendar.add("prodid", "-//Stormdesk//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Stormwater deadlines")
    calendar.add("x-published-ttl", "PT1H")
    kinds = _KINDS if user.holds(*DESK.staff) else _KINDS - {Kind.ASSURANCE_EXPIRY}
    for deadline in deadlines(office_cases(user), now, kinds):
        calendar.add_component(_event(deadline, office, now))
    headers = {"Cache-Control": "private, no-store", "X-Robots-Tag": "noindex"}
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8", headers=headers)


def _event(deadline: Deadline, office: Office, now: datetime) -> Event:
    event, case, when = Event(), deadline.case, deadline.when
    # The same record keeps its UID, so a date that moves is moved and not repeated.
    identity = f"{office.name}:{deadline.record._meta.label}:{deadline.record.pk}"
    event.add("uid", f"{sha256(identity.encode()).hexdigest()[:32]}@stormdesk")
    event.add("dtstamp", now.astimezone(UTC))
    if isinstance(when, datetime):
        event.add("dtstart", when.astimezone(UTC))
        event.add("dtend", when.astimezone(UTC) + timedelta(hours=1))
    else:
        event.add("dtstart", when)
        event.add("dtend", when + timedelta(days=1))
        event.add("transp", "TRANSPARENT")
    event.add("summary", _one_line(f"{deadline.what} ({case.number} {case.name})"))
    # Some calendars read a description as HTML, so nothing that an applicant typed goes there.
    event.add("description", office.link(deadline.path))
    return event


def _one_line(text: str) -> str:
    """icalendar would read a typed backslash and N as a line break."""
    printable = "".join(each if each.isprintable() else " " for each in text.replace("\\N", "\\ N"))
    return " ".join(printable.split())[:_LONGEST_SUMMARY]
