"""Mail to the staff who look after an application."""

from datetime import datetime
from typing import Any

from accounts.models import Role, User
from cases import outbox
from cases.access import locked, staff_on
from cases.clock import day_of
from reviews.letters.common import facts_of, say
from reviews.models import Application
from reviews.services.periods import reminder_key

REMIND_AT = (5, 2, 1, 0)  # Working days left.
COPY_ADMINISTRATORS_FROM = 2


def responsible_for(application: Application) -> list[User]:
    """The assignee. With none, every reviewer, and failing that the administrators."""
    reviewers = list(staff_on(application.case, Role.REVIEWER))
    if application.assignee in reviewers:
        return [application.assignee]
    return reviewers or list(staff_on(application.case, Role.ADMINISTRATOR))


def tell_staff(
    application: Application,
    kind: str,
    *,
    now: datetime,
    also: tuple[Role, ...] = (),
    but: User | None = None,
    **facts: Any,
) -> None:
    users = [*responsible_for(application), *(staff_on(application.case, *also) if also else [])]
    text = say(kind, **facts_of(application), **facts)
    outbox.tell((user for user in users if user != but), text, case=application.case, now=now, for_staff=True)


def remind(application: Application, now: datetime) -> None:
    """Sends the latest reminder that has fallen due, once. After an outage the earlier ones are skipped."""
    today = day_of(now)
    with locked(application.case) as case:
        application = case.applications.get(pk=application.pk)
        period = application.clock
        if application.state != Application.State.IN_REVIEW or period.due_on < today:
            return
        left = period.days_left(today)
        if (stage := min((days for days in REMIND_AT if days >= left), default=None)) is None:
            return
        urgent = stage <= COPY_ADMINISTRATORS_FROM and application.has_legal_clock
        copied = staff_on(case, Role.ADMINISTRATOR) if urgent else []
        text = say(
            "reminder",
            **facts_of(application),
            left=period.time_left(today),
            unsent=application.unsent_letters().exists(),
            unassigned=application.assignee is None,
        )
        key = f"{reminder_key(period)}{period.due_on}:{stage}"
        users = [*responsible_for(application), *copied]
        outbox.tell(users, text, case=case, now=now, for_staff=True, key=key, true_through=today)
