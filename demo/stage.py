"""Plays stories side by side, in the order of their days."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from cases.calendar import office_calendar
from cases.clock import day_of
from cases.models import Delivery, Letter
from demo.mail import emailed_at_once
from demo.people import user_for
from demo.village import SECOND_REVIEWER
from office import background
from office.letters import deliveries
from office.mail import postman
from ordinance.working_days import ONE_DAY

# A story yields how many working days ago its next step happened, and is resumed on that day.
Story = Iterator[int]
TODAY = 0  # The present moment. The office may be closed, so only applicants act.

_OPENS, _MAIL_GOES = time(8, 30), time(16)
_BETWEEN_STEPS = timedelta(minutes=23)
_SWEPT_DAYS = 16  # Older reminders would only slow the first start.


class Acting(TypedDict):
    actor: User
    now: datetime


class Stage:
    """The office's staff, and the time that the stories have reached."""

    def __init__(self, present: datetime) -> None:
        self.now = self._present = present
        self.today = day_of(present)
        self.clerk, self.reviewer, self.inspector = map(user_for, ("clerk", "reviewer", "inspector"))
        self.second_reviewer = User.objects.get(email=SECOND_REVIEWER[1])
        self._calendar = office_calendar(self.today)
        self._left_in_tray: list[Letter] = []

    def by(self, user: User) -> Acting:
        return {"actor": user, "now": self.now}

    @property
    def day(self) -> date:
        return day_of(self.now)

    def ago(self, working_days: int) -> date:
        """A 10-day review that began 9 working days ago has 1 left, even if today is a Sunday."""
        day = self.today
        while working_days or not self._calendar.is_working_day(day):
            working_days -= self._calendar.is_working_day(day)
            day -= ONE_DAY
        return day

    def leave_in_tray(self, letter: Letter) -> None:
        """All other paper is mailed on the afternoon that it is written."""
        self._left_in_tray.append(letter)

    @emailed_at_once()
    def play(self, stories: Sequence[Callable[["Stage"], Story]]) -> None:
        begun = [story(self) for story in stories]
        waiting = [(-next(story), place) for place, story in enumerate(begun)]
        heapq.heapify(waiting)
        while waiting:
            ago = -waiting[0][0]
            self.now = self._at(self.ago(ago), _OPENS) if ago else self._present
            if ago <= _SWEPT_DAYS and background.sweep(self.now):
                raise RuntimeError("The sweep failed while the demo was being made.")
            while waiting and waiting[0][0] == -ago:
                _, place = heapq.heappop(waiting)
                self.now = min(self.now + _BETWEEN_STEPS, self._present)
                if (following := next(begun[place], None)) is not None:
                    assert following < ago, f"{stories[place].__name__} goes back in time"
                    heapq.heappush(waiting, (-following, place))
            if ago:
                self._mail_the_paper()
            postman.send_mail(self.now)

    def _mail_the_paper(self) -> None:
        self.now = max(self.now, self._at(self.day, _MAIL_GOES))
        while delivery := self._tray().first():
            deliveries.record_sent(delivery, how=Delivery.How.MAILED, **self.by(self.clerk))

    def _tray(self) -> QuerySet[Delivery]:
        return Delivery.objects.in_tray(self.now).exclude(letter__in=self._left_in_tray)

    @staticmethod
    def _at(day: date, hour: time) -> datetime:
        return datetime.combine(day, hour, timezone.get_current_timezone())
