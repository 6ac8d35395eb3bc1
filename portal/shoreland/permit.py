"""A shoreland permit, from approval to issue."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK, DESK
from permits.models import ShorelandPermit
from permits.services import shoreland
from portal.shared.actions import Page, act
from portal.shared.cards import cards_for
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form
from portal.shared.rules import about, by, can_of
from reviews.models import Application


@about(ShorelandPermit, ANYONE_ON_CASE)
def show_permit(request: HttpRequest, permit: ShorelandPermit) -> HttpResponse:
    requirements = [] if permit.issued_on else shoreland.requirements(permit)
    cards = cards_for(request, permit.case, can_of(request).staff)
    context = {
        "card": cards.of(permit),
        "headline": cards.headline,
        "case": permit.case,
        "permit": permit,
        "requirements": requirements,
        "ready": all(each.met for each in requirements),
        "application": Application.objects.get(shoreland_permit=permit),
    }
    return render(request, "shoreland/permit.html", context)


class InstrumentForm(Form):
    number = fields.Text("Document number", "The Register of Deeds stamps it on the first page.", limit=60)
    recorded_on = fields.Day("Date recorded")
    documents = Attachments("The recorded copy")


@about(ShorelandPermit, APPLICANT_OR_DESK)
def record_instrument(request: HttpRequest, permit: ShorelandPermit) -> HttpResponse:
    if permit.recorded_on:
        return redirect("correct", "shoreland-instrument", permit.pk)
    page = Page("The recorded upkeep agreement", "Save", permit.get_absolute_url(), done="The office has it.")
    form = InstrumentForm(request, case=permit.case)
    return act(
        request,
        page,
        form,
        lambda data: shoreland.record_instrument(permit, **data, confirmed=form.confirmed, **by(request)),
    )


@about(ShorelandPermit, DESK)
def issue(request: HttpRequest, permit: ShorelandPermit) -> HttpResponse:
    intro = "First check the recorded copy against the approved agreement." if permit.needs_instrument else ""
    page = Page(
        "Issue the shoreland permit", "Issue the permit", permit.get_absolute_url(), intro, "Issued.", preview=True
    )
    return act(request, page, Confirm(request, case=permit.case), lambda data: shoreland.issue(permit, **by(request)))
