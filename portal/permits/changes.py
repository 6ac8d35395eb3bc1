"""The office's side: amending on its own, adding a phase, and involuntary transfers."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from accounts.refusals import Refused
from cases import clock
from cases.access import DESK, REVIEWER
from cases.law import law
from office.endings import transfers
from permits.models import Permit
from permits.services.permit import amendments, issuance
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.answers import PersonForm
from portal.shared.forms.merging import edits
from portal.shared.forms.terms import TermsForm
from portal.shared.rules import about, by
from portal.shared.transfers import with_what_passes
from reviews.assessment import assess
from reviews.models import Application


@edits
@about(Permit, REVIEWER)
def amend(request: HttpRequest, permit: Permit) -> HttpResponse:
    amendments.require_amendable(permit)
    form = TermsForm(request, case=permit.case)
    form.fields["reason"] = fields.LongText("Why is the amendment needed?", "This goes in the permit.", rows=2)
    form.layout.append("reason")
    form.ask_amended_terms(permit)
    intro = f"The office may amend a permit where that is needed to meet the ordinance ({law().cite('amendment')})."
    page = Page(
        "Amend the permit", "Send the amended permit", permit.get_absolute_url(), intro, "Amended.", preview=True
    )
    return act(
        request,
        page,
        form,
        lambda data: amendments.amend(
            permit, terms=form.terms(), reason=data["reason"], confirmed=form.confirmed, **by(request)
        ),
    )


@about(Permit, REVIEWER)
def add_phase(request: HttpRequest, permit: Permit) -> HttpResponse:
    if not (application := Application.behind(permit)):
        raise Refused("This permit has no application here, so there are no approved plans to add a phase to.")
    form = TermsForm(request, case=permit.case)
    form.fields["phase"] = fields.Text("Name of the phase", "Like “Phase B: buildings and pond”.", limit=60)
    form.fields["work"] = fields.LongText("Work that it covers", rows=2)
    form.fields["has_stormwater_plan"] = fields.check(
        "It builds permanent stormwater practices", initial=permit.has_stormwater_plan
    )
    form.layout += ["phase", "work", "has_stormwater_plan"]
    form.ask_terms(assess(application), later_phase=True)

    def add(data: dict[str, Any]) -> str:
        phase = {name: data[name] for name in ("work", "has_stormwater_plan")}
        return issuance.add_phase(
            permit, terms=form.terms(), **phase, confirmed=form.confirmed, **by(request)
        ).get_absolute_url()

    intro = "It gets a permit of its own on the same approved plans, issued when its own assurance is in."
    return act(
        request, Page("Add a phase", "Add the phase", permit.get_absolute_url(), intro, "Phase added."), form, add
    )


class InvoluntaryForm(PersonForm):
    on = fields.Day("Date the land changed hands", initial=clock.today)
    cause = fields.Text("How?", "Such as a foreclosure, or the holder's death or dissolution.", limit=300)


@about(Permit, DESK)
def involuntary_transfer(request: HttpRequest, permit: Permit) -> HttpResponse:
    form = InvoluntaryForm(request, case=permit.case)
    form.fields["name"].label, form.fields["address"].required = "New landowner", True
    intro = (
        "The permit passes by law, with no fee, and the former owner's assurance stays. "
        "The former owner and their representatives lose access to the case."
    )
    done = "Transfer recorded. You may now ask the new landowner for more assurance."
    page = Page(
        "Record an involuntary transfer", "Record the transfer", permit.get_absolute_url(), intro, done, grave=True
    )
    page = with_what_passes(page, transfers.foresee_passing(permit.case, clock.now()))

    def record(data: dict[str, Any]) -> None:
        transfers.record_involuntary(
            permit.case, owner=form.details(), cause=data["cause"], on=data["on"], **by(request)
        )

    return act(request, page, form, record)
