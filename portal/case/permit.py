"""A permit's page."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE
from office.standing.reading import standing_for
from permits.models import Permit
from permits.readiness import issue_requirements
from permits.services.issuance import can_set_terms
from portal.assurances.pages import ledger_for
from portal.case.cards import Cards
from portal.rules import about, can_of, user_of
from reviews.models import Application

_BEFORE_ISSUE = ("permits", "fees", "assurances")


@about(Permit, ANYONE_ON_CASE)
def permit(request: HttpRequest, permit: Permit) -> HttpResponse:
    today = clock.today()
    requirements = issue_requirements(permit, today) if permit.state == Permit.State.APPROVED else []
    now = clock.now()
    laid_out = Cards(standing_for(permit.case, now), user_of(request), now, staff=can_of(request).staff)
    card = laid_out.of(permit)
    if requirements:  # The list of them has these already.
        card = replace(card, lines=[each for each in card.lines if each.task.kind.subject not in _BEFORE_ISSUE])
    earlier, ledger = ledger_for(
        request, permit.case, list(permit.assurance_entries.select_related("assurance", "demand__payment"))
    )
    context = {
        "case": permit.case,
        "permit": permit,
        "card": card,
        "alerts": laid_out.alerts([card]) if permit.is_open else laid_out.alerts_on(permit),
        "application": Application.behind(permit),
        "requirements": requirements,
        "ready": all(each.met for each in requirements),
        "terms_open": can_set_terms(permit),
        "ledger": ledger,
        "earlier": earlier,
        "versions": permit.versions.reverse(),
        "termination": permit.letters_of("termination").last(),
    }
    return render(request, "case/permit.html", context)
