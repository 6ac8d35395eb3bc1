from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.urls import reverse

from accounts.models import User
from cases.clock import day_of
from cases.together import Found, Reads
from cases.words import long_date
from portal.area import Area, Link, Note, QueueItem
from portal.finding.visible import office_cases
from portal.today.deadlines import Kind, deadline_reads, deadlines_in

_WORK_OWED = (Kind.REMEDIAL_ACTION, Kind.ORDER, Kind.SITE_DUTY, Kind.BMP_NOTICE)


class Today(Area):
    def settings_links(self, user: User) -> Iterator[Note]:
        link = Link("Your digest and calendar feed", reverse("subscriptions"))
        yield Note("A morning email, and deadlines in Outlook or Google Calendar.", link)

    def queue_reads(self, user: User, today: date) -> Reads:
        return deadline_reads(office_cases(user), today, _WORK_OWED, (today, today + timedelta(weeks=1)))

    def queue(self, found: Found, now: datetime) -> Iterator[QueueItem]:
        """Work that others owe. Once it is overdue, its own area lists it."""
        for each in deadlines_in(found, now):
            label, tone = ("Due today", "wait") if each.day == day_of(now) else (f"Due {long_date(each.day)}", "plain")
            yield QueueItem("Work due this week", Link(each.case.name, each.path), each.what, label, tone)
