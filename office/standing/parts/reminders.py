"""Private notes that their writers asked to be reminded of."""

from textwrap import shorten

from django.urls import reverse

from accounts.models import Role
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import TaskKind, Turn, task

REMINDER = TaskKind("reminders.note", Turn.OFFICE, tuple(Role), "Clear")


def add(facts: Facts, standing: Standing) -> None:
    for each in facts.case.reminders.filter(done_on=None).select_related("note").order_by("pk"):
        text = f"Reminder: {shorten(each.note.detail, 140, placeholder='…') or 'see the private note.'}"
        path = reverse("clear_reminder", args=[each.pk])
        standing.tasks.append(
            task(REMINDER, each, text, path, due=each.due_on, from_on=each.due_on, assignee=each.note.actor_id)
        )
