"""The demo's own pages. In a real office they do not exist."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from accounts.refusals import Refused
from cases import clock, parsing
from cases.formatting import long_date
from cases.models import Mail, Office
from demo import calendar, people
from ordinance.working_days import ONE_DAY
from portal.shared.lists.paging import page_among
from portal.shared.parameters import own_path
from portal.shared.rules import View, public
from reviews.models import Application


def demo_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not Office.load().is_demo:
            raise Http404
        return view(request, **arguments)

    return public(guarded)


@demo_only
def start(request: HttpRequest) -> HttpResponse:
    running = Application.objects.filter(state=Application.State.IN_REVIEW, period__due_on__gte=clock.today())
    next_due = running.filter(kind="permit").select_related("case", "period").order_by("period__due_on").first()
    context = {
        "personas": people.PERSONAS,
        "next_due": next_due,
        "lapse_day": next_due and next_due.clock.due_on + ONE_DAY,
    }
    return render(request, "demo/start.html", context)


@demo_only
def sign_in_as(request: HttpRequest, role: str) -> HttpResponse:
    if role not in people.PERSONAS:
        raise Http404
    if request.method != "POST":
        return redirect("demo")
    user = people.user_for(role)
    if not user.is_active:
        raise Refused(f"{user.name} has been deactivated. The administrator can make them active again.")
    login(request, user)
    return redirect(_next(request, "home"))


@demo_only
def move_today(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            calendar.move_today(day := parsing.read_date(request.POST.get("date", "")))
            messages.success(request, f"Today is now {day:%A}, {long_date(day)}.")
        except (parsing.Unreadable, Refused) as refusal:
            messages.error(request, str(refusal))
    return redirect(_next(request, "demo"))


@demo_only
def mail(request: HttpRequest) -> HttpResponse:
    every = Mail.objects.exclude(state=Mail.State.CANCELED).order_by("-queued_at", "-pk")
    return render(request, "demo/mail.html", {"paged": page_among(request, every)})


def _next(request: HttpRequest, otherwise: str) -> str:
    return own_path(request.POST.get("next", ""), otherwise)
