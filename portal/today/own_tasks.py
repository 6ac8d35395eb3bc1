"""Giving a task to a colleague, and clearing a reminder."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import STAFF
from cases.models import Case
from office.models import Reminder
from office.today import own_tasks
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import about, by

_ANYONE, _GIVE = "anyone", "Give a task to a colleague"


class ClearForm(Form):
    again_on = fields.Day("Remind me again on", "Leave it empty if this is done.", required=False)


@about(Case, STAFF)
def give(request: HttpRequest, case: Case) -> HttpResponse:
    identity = request.GET.get("task", "")
    try:
        task = own_tasks.open_task(case, identity, clock.now())
    except Refused as refusal:
        return show(request, Page(_GIVE, "Save", reverse("home"), too_late=refusal.message), Form(request, case=case))
    people = {str(each.pk): each for each in own_tasks.takers(case, task)}
    form = Form(request, case=case, initial={"to": str(task.assignee or _ANYONE)})
    choices = [*((pk, each.name) for pk, each in people.items()), (_ANYONE, "Anyone whose role can do it")]
    form.fields["to"] = fields.one_of("Who should do it?", choices)
    page = Page(_GIVE, "Save", reverse("home"), task.text, "Saved.")
    return act(
        request, page, form, lambda data: own_tasks.give(case, identity, to=people.get(data["to"]), **by(request))
    )


@about(Reminder, STAFF)
def clear_reminder(request: HttpRequest, reminder: Reminder) -> HttpResponse:
    page = Page("Clear a reminder", "Save", reverse("home"), reminder.note.detail, "Saved.")
    form = ClearForm(request, case=reminder.case)
    return act(request, page, form, lambda data: own_tasks.clear(reminder, **data, **by(request)))
