"""The office's steps on a permit: terms and issue."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from cases.access import DESK, REVIEWER
from permits.models import Permit
from permits.services.permit import issuance
from portal.shared.actions import Page, act
from portal.shared.forms.base import Confirm
from portal.shared.forms.merging import edits
from portal.shared.forms.terms import TermsForm
from portal.shared.rules import about, by
from reviews.assessment import assess
from reviews.models import Application


@edits
@about(Permit, REVIEWER)
def set_terms(request: HttpRequest, permit: Permit) -> HttpResponse:
    if not (application := Application.behind(permit)):
        raise Http404
    now: dict[str, Any] = {}
    if permit.expires_on:
        kept = ("expires_on", "phase", "engineer_waived", "estimate_cents", "impervious_allowance_sq_ft")
        now = {name: getattr(permit, name) for name in kept}
        now |= {"assurance_cents": permit.assurance_cents or None, "conditions": permit.special_conditions}
        now["assurance"] = "required" if permit.assurance_cents else "none"
    form = TermsForm(request, case=permit.case, initial=now)
    form.ask_terms(assess(application))
    page = Page(
        "Set the permit's terms", "Set the terms", permit.get_absolute_url(), done="Terms set.", preview=permit.deemed
    )
    return act(
        request,
        page,
        form,
        lambda data: issuance.set_terms(permit, terms=form.terms(), confirmed=form.confirmed, **by(request)),
    )


@about(Permit, DESK)
def issue(request: HttpRequest, permit: Permit) -> HttpResponse:
    page = Page(
        "Issue the permit", "Issue the permit", permit.get_absolute_url(), done="The permit is issued.", preview=True
    )
    return act(request, page, Confirm(request, case=permit.case), lambda data: issuance.issue(permit, **by(request)))
