"""The placard, and the public page that its QR code opens (195-8A(11))."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cases import clock
from cases.access import ANYONE_ON_CASE
from office.standing.reading import standing_for
from permits.letters import construction
from permits.models import Permit
from portal.construction.site import stage_of
from portal.shared.cards import Cards
from portal.shared.downloads import send_handout
from portal.shared.rules import about, public


@about(Permit, ANYONE_ON_CASE)
def placard(request: HttpRequest, permit: Permit) -> FileResponse:
    return send_handout(construction.placard(permit), case=permit.case, dated=clock.today())


@public
def status(request: HttpRequest, number: str) -> HttpResponse:
    """The template gets only what may be shown: no party, and no project name, which is often its owner's."""
    issued, now = Permit.objects.exclude(issued_on=None).select_related("case"), clock.now()
    permit = get_object_or_404(issued, number__iexact=number)
    case = permit.case
    laid_out = Cards(standing_for(case, now), None, now)
    card, visit = laid_out.of(permit), case.site_inspections.filter(by_village=True, strike=None).last()
    context = {
        **{name: getattr(permit, name) for name in ("number", "phase", "issued_on", "expires_on", "ended_on")},
        "card": card,
        "place": case.place,
        "tax_keys": case.tax_keys,
        "stage": stage_of(permit, clock.today()).label if permit.is_open else "",
        "visited_at": visit.inspected_at if visit else None,
        "notes": laid_out.alerts([card]),
        "phases": issued.filter(case=case).exclude(pk=permit.pk).values("number", "phase"),
    }
    return render(request, "construction/status.html", context)
