"""The page that a phone keeps for use without a signal, and the service worker that opens it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock
from cases.access import FIELD, not_own_case, places_of
from cases.law import local
from permits.construction.record import cases_being_worked, cases_under_permit
from portal.shared import unsent_forms
from portal.shared.rules import public, signed_in, user_of


@signed_in
def field_log(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    own = cases_under_permit().filter(pk__in=places_of(user).values("case"))
    forms = [(case, "Log an inspection", reverse("log_inspection", args=[case.number])) for case in own]
    if user.holds(*FIELD.staff):
        label, worked = local("Village inspection"), cases_being_worked(clock.today()).filter(not_own_case(user, "pk"))
        forms += [(case, label, reverse("village_inspection", args=[case.number])) for case in worked]
    return render(request, "construction/field_log.html", {"forms": forms, **for_a_copy(request)})


def for_a_copy(request: HttpRequest) -> dict[str, tuple[()]]:
    """A page that a script fetches to keep must neither show nor use up the messages meant for the next one."""
    return {"messages": ()} if unsent_forms.is_background(request) else {}


@public
def offline_worker(request: HttpRequest) -> HttpResponse:
    """Not from /static/, since it needs leave to look after the pages that lead to the forms."""
    script = (settings.STATIC_DIR / "construction/worker.js").read_bytes()
    return HttpResponse(script, "text/javascript", headers={"Service-Worker-Allowed": "/"})
