"""The fee schedule, the blank form and the health check."""

from django.db import DatabaseError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import rate_limits
from cases import clock, disk_space, fees
from cases.models import FeeRate, Office
from portal.shared.downloads import send_handout
from portal.shared.rules import public
from portal.shared.throttle import limited
from reviews.letters import handouts


@public
def fee_schedule(request: HttpRequest) -> HttpResponse:
    today = clock.today()
    coming = {(rate.effective_on, rate.item): rate for rate in FeeRate.objects.filter(effective_on__gt=today)}
    context = {
        "rates": fees.rates_on(today).values(),
        "coming": coming.values(),
        "contributions": fees.contribution_rates_on(today),
    }
    return render(request, "public/fees.html", context)


@public
@limited(rate_limits.BLANK_FORMS)
def blank_form(request: HttpRequest) -> FileResponse:
    return send_handout(handouts.blank_form(), case=None, dated=clock.today())


@public
def health(request: HttpRequest) -> HttpResponse:
    """A disk that is only filling still answers 200, or whatever watches this would stop a portal that works."""
    if (disk := disk_space.tightest()).is_full:
        return HttpResponse("The data folder's disk is full.\n", content_type="text/plain", status=503)
    try:
        Office.load()
    except DatabaseError:
        return HttpResponse("The database cannot be reached.\n", content_type="text/plain", status=503)
    state = "nearly full, and uploads are refused" if disk.refuses_uploads else "filling up" if disk.is_filling else ""
    return HttpResponse(f"warning: the data folder's disk is {state}\n" if state else "ok\n", content_type="text/plain")
