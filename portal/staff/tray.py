"""The print tray, and mail that did not go."""

from io import BytesIO

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock, files, outbox
from cases.access import DESK, STAFF, not_own_case
from cases.models import Delivery, Mail
from cases.words import count
from office import postman
from office.services import deliveries
from portal.actions import Page, act
from portal.downloads import send_file
from portal.forms import fields
from portal.forms.base import Confirm, Form, side_by_side
from portal.rules import by, staff_view, user_of
from reviews.models import Application, Decision, InformationRequest
from reviews.services.lapses import settle

MOST_AT_ONCE = 200


class SentForm(Form):
    how = fields.one_of(
        "How did they go?",
        [each for each in Delivery.How.choices if each[0] != Delivery.How.ONLINE],
        initial=Delivery.How.MAILED,
    )
    on = fields.Day("On what day?", initial=clock.today)
    layout = [side_by_side("how", "on")]


def _ids(values: list[str]) -> list[int]:
    return [int(value) for value in values[:MOST_AT_ONCE] if value.isdecimal() and len(value) < 18]


@staff_view(DESK)
def tray(request: HttpRequest) -> HttpResponse | FileResponse:
    user, now = user_of(request), clock.now()
    # A decision that time has overtaken must leave the tray before anyone can print it.
    overtaken = Application.objects.past_due(clock.day_of(now)).values("case")
    stopping = deliveries.tray(user).filter(letter__stops_clock=True, letter__case__in=overtaken)
    for case in {each.letter.case for each in stopping}:
        settle(case, now)
    form, picked = SentForm(request), _ids(request.POST.getlist("delivery"))
    if request.method == "POST" and not picked:
        messages.error(request, "Check at least one letter.")
    elif "print" in request.POST:
        if chosen := list(deliveries.tray(user).filter(pk__in=picked)):
            merged = deliveries.print_run(chosen, both_sides="both_sides" in request.POST)
            return send_file(BytesIO(merged), f"Letters {clock.day_of(now)}.pdf", shown_as=files.PDF)
        messages.error(request, "Those letters are no longer in the tray.")
    elif form.is_sent() and _record_sent(request, picked, form):
        return redirect("tray")
    waiting = list(deliveries.tray(user).defer("letter__html", "letter__content")[:MOST_AT_ONCE])
    stopped_by = _applications_of([each.letter_id for each in waiting if not each.letter.released])
    rows = [(each, stopped_by.get(each.letter_id)) for each in waiting]
    wanted = _ids(request.GET.getlist("letter"))
    offered = [each.pk for each, _ in rows if not wanted or each.letter_id in wanted]
    checked = _ids(form.data.getlist("delivery")) if form.is_bound else offered
    return render(request, "staff/tray.html", {"rows": rows, "form": form, "checked": checked})


def _applications_of(letters: list[int]) -> dict[int | None, Application]:
    """By the request or decision that would stop its clock."""
    return {
        each.letter_id: each.application
        for model in (InformationRequest, Decision)
        for each in model.objects.filter(letter__in=letters).select_related("application__period")
    }


def _record_sent(request: HttpRequest, picked: list[int], form: Form) -> bool:
    """Whether all were recorded. If not, the page must come back with the same letters checked."""
    recorded, all_went = 0, True
    for delivery in Delivery.objects.filter(not_own_case(user_of(request), "letter__case"), pk__in=picked):
        try:
            deliveries.record_sent(delivery, **form.cleaned_data, **by(request))
            recorded += 1
        except Refused as refusal:
            all_went = False
            messages.error(request, f"{delivery.letter.case.number}, “{delivery.letter.title}”: {refusal.message}")
    if recorded:
        messages.success(request, f"{count(recorded, 'letter')} recorded as sent.")
    return all_went


def _failed(request: HttpRequest) -> QuerySet[Mail]:
    return postman.failed().filter(Q(case=None) | not_own_case(user_of(request)))


@staff_view(STAFF)
def failed_mail(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        postman.retry_now()
        outbox.wake()
        messages.info(request, "Trying again now. Reload this page in a minute.")
        return redirect("failed_mail")
    return render(request, "staff/failed_mail.html", {"rows": _failed(request).select_related("case")})


@staff_view(DESK)
def give_up(request: HttpRequest, pk: int) -> HttpResponse:
    mail = get_object_or_404(_failed(request), pk=pk)
    title = "Send it on paper instead?" if mail.letter_id else "Stop trying to send this?"
    intro = (
        f"“{mail.subject}” will not be emailed to {mail.to}.{' It goes to the print tray.' if mail.letter_id else ''}"
    )
    page = Page(title, "Send on paper" if mail.letter_id else "Stop trying", reverse("failed_mail"), intro, "Done.")
    return act(request, page, Confirm(request), lambda data: deliveries.send_on_paper_instead(mail, **by(request)))
