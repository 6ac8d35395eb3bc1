"""What several parts need to know about one case, read once, and the questions that they put to the clock."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, TypeVar

from django.utils import timezone

from cases.calendar import office_calendar
from cases.clock import day_of
from cases.models import Case, Letter
from cases.restore_pause import is_held
from ordinance.working_days import WorkingCalendar
from permits.models import Permit
from reviews.models import Application

Answer = TypeVar("Answer")


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


class Time:
    """Whatever compares `now` or `today` with anything itself must also call `changes_at`."""

    def __init__(self, now: datetime) -> None:
        self.now, self.today = now, day_of(now)
        self.next_change: datetime | None = None

    def changes_at(self, when: date | datetime | None) -> None:
        """Notes that the answer may differ from this moment, or from the start of this day."""
        if when is None:
            return
        moment = when if isinstance(when, datetime) else start_of(when)
        if moment > self.now and (not self.next_change or moment < self.next_change):
            self.next_change = moment

    def reached(self, when: date | datetime | None) -> bool:
        """Whether this day or moment has come."""
        self.changes_at(when)
        return when is not None and (when <= self.now if isinstance(when, datetime) else when <= self.today)

    def passed(self, due: date | datetime | None) -> bool:
        """Whether this day or moment is over."""
        if due is None or due == date.max:
            return False
        return self.reached(due + (timedelta(microseconds=1) if isinstance(due, datetime) else timedelta(days=1)))

    @cached_property
    def calendar(self) -> WorkingCalendar:
        return office_calendar(self.today)


class Facts(Time):
    def __init__(self, case: Case, now: datetime) -> None:
        super().__init__(now)
        self.case = case
        self._answers: dict[Callable[..., Any], Any] = {}

    def once(self, question: Callable[["Facts"], Answer]) -> Answer:
        """For what two parts both need."""
        if question not in self._answers:
            self._answers[question] = question(self)
        answer: Answer = self._answers[question]
        return answer

    @cached_property
    def held(self) -> bool:
        """After a restore, until the office is released."""
        return is_held()

    @cached_property
    def permits(self) -> list[Permit]:
        return list(self.case.permits.all())

    @cached_property
    def applications(self) -> list[Application]:
        """Drafts too. Each comes with its `period`, `permit` and `about_permit`."""
        applications = list(self.case.applications.select_related("period"))
        permits = {each.pk: each for each in self.permits}
        for each in applications:
            if each.permit_id in permits:
                each.permit = permits[each.permit_id]
            if each.about_permit_id in permits:
                each.about_permit = permits[each.about_permit_id]
        return applications

    @cached_property
    def waiting_letters(self) -> list[Letter]:
        return list(self.case.letters.waiting().defer("html", "content", "facts", "printed_as"))

    def state_of_permit(self, permit: Permit) -> str:
        """In law. A held office does not know yet whether the permit was extended."""
        expired = permit.state == Permit.State.ACTIVE and self.passed(permit.expires_on) and not self.held
        return Permit.State.EXPIRED.value if expired else str(permit.state)

    def state_of_application(self, application: Application) -> str:
        """In law. A held office does not know yet whether it answered in time."""
        running = application.state == Application.State.IN_REVIEW and application.has_legal_clock
        if not running or not self.passed(application.clock.due_on) or self.held:
            return str(application.state)
        return (Application.State.DEEMED_APPROVED if application.silence_approves() else Application.State.LAPSED).value
