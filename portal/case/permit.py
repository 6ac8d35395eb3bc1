"""A permit's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE
from permits.models import Permit
from permits.readiness import progress_of
from permits.services.issuance import can_set_terms
from portal.case.standing import of_permit
from portal.rules import about
from reviews.models import Application


@about(Permit, ANYONE_ON_CASE)
def permit(request: HttpRequest, permit: Permit) -> HttpResponse:
    today, progress = clock.today(), progress_of(permit)
    requirements = progress.issue_requirements(today) if permit.state == Permit.State.APPROVED else []
    context = {
        "case": permit.case,
        "permit": permit,
        "standing": of_permit(progress, today),
        "application": Application.behind(permit),
        "requirements": requirements,
        "ready": all(each.met for each in requirements),
        "terms_open": can_set_terms(permit),
        "ledger": permit.assurance_entries.select_related("assurance"),
        "versions": permit.versions.reverse(),
        "termination": permit.letters_of("termination").last(),
    }
    return render(request, "case/permit.html", context)
