"""A permit's page, and its stamped plans."""

from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE
from office.plans import approved_set
from permits.models import Permit
from permits.readiness import issue_requirements
from permits.services.permit.amendments import can_amend
from permits.services.permit.issuance import can_set_terms
from portal.shared.cards import cards_for
from portal.shared.downloads import send_result
from portal.shared.rules import about, can_of
from reviews.models import Application

_BEFORE_ISSUE = ("permits", "fees", "assurances")


@about(Permit, ANYONE_ON_CASE)
def permit(request: HttpRequest, permit: Permit) -> HttpResponse:
    today = clock.today()
    requirements = issue_requirements(permit, today) if permit.state == Permit.State.APPROVED else []
    can = can_of(request)
    laid_out = cards_for(request, permit.case, can.staff)
    card = laid_out.of(permit)
    if requirements:  # The list of them has these already.
        steps = [each for each in card.steps if each.task and each.task.kind.subject not in _BEFORE_ISSUE]
        card = replace(card, steps=steps)
    context = {
        "case": permit.case,
        "permit": permit,
        "card": card,
        "headline": laid_out.headline,
        "alerts": laid_out.alerts([card]) if permit.is_open else laid_out.alerts_on(permit),
        "application": Application.behind(permit),
        "requirements": requirements,
        "ready": all(each.met for each in requirements),
        "terms_open": can_set_terms(permit),
        "amendable": permit.is_open and can_amend(permit),
        "held_cents": permit.held_cents,
        "versions": permit.versions.reverse(),
        "termination": permit.letters_of("termination").last(),
    }
    return render(request, "permits/permit.html", context)


@about(Permit, ANYONE_ON_CASE)
def stamped_plans(request: HttpRequest, permit: Permit) -> HttpResponseBase:
    if permit.state == Permit.State.VOID:
        raise Http404
    return send_result(request, approved_set.PermitSet(permit.pk))
