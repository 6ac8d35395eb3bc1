"""What staff do about their own lists: give a task to a colleague, or have a note come back on a day."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused
from cases.access import STAFF, staff_on, working_on
from cases.clock import day_of
from cases.models import Case, Document, Event
from cases.services import notes
from cases.timeline import record
from office.models import Handover, Reminder
from office.standing.tasks import DeadlineKind, Task
from office.standing.working_out import standing_of
from reviews.models import Application
from reviews.services import housekeeping


def open_task(case: Case, identity: str, now: datetime) -> Task:
    for task in standing_of(case, now).for_staff().tasks:
        if task.identity == identity and task.kind.roles:
            return task
    raise Refused("That task is no longer open.")


def takers(case: Case, task: Task) -> QuerySet[User]:
    return staff_on(case, *task.kind.roles)


def give(case: Case, identity: str, *, to: User | None, actor: User, now: datetime) -> None:
    """With nobody, it goes back to everyone whose role can do it."""
    with working_on(case, actor=actor, needs=STAFF) as case:
        task = open_task(case, identity, now)
        if to and to not in takers(case, task):
            raise Refused(f"{to.name} has no role that can do this, or is a party to this case.", field="to")
        if task.kind.deadline == DeadlineKind.REVIEW:  # A review has one reviewer, whom its own page names.
            housekeeping.assign(Application.objects.get(pk=task.about.pk), to=to, actor=actor, now=now)
            return
        Handover.objects.filter(case=case, task=identity).delete()
        if to:
            Handover.objects.create(case=case, task=identity, to=to)
        summary = f"Task given to {to.name}" if to else "Task given back to everyone"
        record(case, "task_given", summary, detail=task.text, actor=actor, now=now)


def add_note(
    case: Case,
    *,
    text: str,
    documents: Sequence[Document] = (),
    remind_on: date | None = None,
    actor: User,
    now: datetime,
) -> Event:
    with working_on(case, actor=actor, needs=STAFF) as case:
        if remind_on and remind_on < day_of(now):
            raise Refused("Choose today or a later day.", field="remind_on")
        note = notes.add_note(case, text=text, documents=documents, actor=actor, now=now)
        if remind_on:
            Reminder.objects.create(case=case, note=note, due_on=remind_on)
        return note


def clear(reminder: Reminder, *, again_on: date | None = None, actor: User, now: datetime) -> None:
    with working_on(reminder.case, actor=actor, needs=STAFF):
        if again_on and again_on <= day_of(now):
            raise Refused("Choose a later day.", field="again_on")
        change = {"due_on": again_on, "done_on": None} if again_on else {"done_on": day_of(now)}
        Reminder.objects.filter(pk=reminder.pk).update(**change)
