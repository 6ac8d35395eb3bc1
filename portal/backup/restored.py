"""What fell due since the backup that the office was restored from, and releasing its sweep and mail."""

from datetime import date, datetime
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.models import User
from cases import clock
from cases.access import ADMINISTRATOR, STAFF, not_own_case
from cases.formatting import count
from office.backup import after_restore, revoking_links
from office.mail import postman
from office.standing.deadlines import SITE_INSPECTIONS, Dated, deadlines
from office.standing.tasks import DeadlineKind
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.lists.visible import office_cases
from portal.shared.rules import by, staff_view, user_of
from reviews.kinds import on_the_clock
from reviews.models import Application


@staff_view(STAFF)
def fell_due(request: HttpRequest) -> HttpResponse:
    user, today, since = user_of(request), clock.today(), after_restore.held_since()
    lapsing = list(after_restore.about_to_lapse(user, today).select_related("case", "period"))
    running = Application.objects.filter(
        not_own_case(user), state=Application.State.IN_REVIEW, kind__in=on_the_clock(), period__due_on__gte=today
    )
    context = {
        "since": since,
        "lapsing": lapsing,
        "own_lapsing": Application.objects.past_due(today).count() - len(lapsing),
        "running": running.select_related("case", "period").order_by("period__due_on", "pk"),
        "passed": _passed(user, since, today),
        "to_invite": revoking_links.to_invite_again(user_of(request)),
        "mail_waiting": postman.queued().count(),
    }
    done = "The office is released. Its deadlines and mail run again."
    page = Page("After the restore", "", reverse("home"), done=done, template="backup/restored.html", context=context)

    def release(data: dict[str, Any]) -> None:
        seen = [each.pk for each in lapsing if str(each.pk) in request.POST.getlist("seen")]
        went = [int(pk) for pk in data.get("already_went", [])]
        after_restore.release(lapses_seen=seen, already_went=went, **by(request))

    return act(request, page, _release_form(request, since, len(lapsing)), release)


def _release_form(request: HttpRequest, since: datetime, lapsing: int) -> Form:
    form = Form(request)
    if doubtful := after_restore.mail_in_doubt(user_of(request), since).values_list("pk", "to", "subject"):
        form.fields["already_went"] = fields.any_of(
            "Emails that already went",
            [(str(pk), f"To {to}: {subject}") for pk, to, subject in doubtful],
            "These were waiting when the backup was made. Check any that you know arrived. The rest go now.",
            required=False,
        )
    if lapsing:
        label = f"No notice went out in time on the {count(lapsing, 'review')} whose time has run out"
        form.fields["lapses_are_true"] = fields.check(label, required=True)
    return form


def _passed(user: User, since: datetime, today: date) -> list[Dated]:
    """As they stood at the backup. Reviews have their own list, and site inspections their logs."""
    kinds = set(DeadlineKind) - SITE_INSPECTIONS - {DeadlineKind.REVIEW}
    return [each for each in deadlines(office_cases(user), since, kinds) if clock.day_of(since) <= each.day < today]


@staff_view(ADMINISTRATOR)
def skip_numbers(request: HttpRequest) -> HttpResponse:
    last = after_restore.last_numbers(after_restore.held_since(), clock.today())
    form = Form(request, initial=last)
    for name in last:
        narrow = forms.NumberInput({"class": "narrow"})
        form.fields[name] = forms.IntegerField(
            label=f"Last {name} number", min_value=0, max_value=999_999, widget=narrow
        )
    intro = (
        "Enter the highest number that was given out in each series, or a safe guess above it. New ones go on from "
        "there. SW numbers are cases, and R numbers are receipts."
    )
    page = Page("Skip numbers already given out", "Save", reverse("restored"), intro, "Saved.")
    return act(request, page, form, lambda data: after_restore.skip_numbers(data, **by(request)))
