"""The design check for anyone, before there is an application. The figures stay in the visitor's session."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts import rate_limits
from portal.design.entry import Workbook, topic_page
from portal.design.results import shown_summary
from portal.shared.actions import Page, act
from portal.shared.forms.base import Confirm
from portal.shared.rules import public
from portal.shared.throttle import limited
from reviews.design import reading, record
from reviews.design.reading import Typed

SESSION_KEY = "design_check"


def tried_in(request: HttpRequest) -> Typed:
    return request.session.get(SESSION_KEY, {})


@public
@limited(rate_limits.DESIGN_CHECKS)
def overview(request: HttpRequest) -> HttpResponse:
    found = reading.read(tried_in(request))
    lines = [record.Line(check) for check in record.checked(found.summary)]
    context = {**shown_summary(found, lines), "topics_url": request.path, "rates": record.release_rates()}
    return render(request, "design/public.html", context)


@public
@limited(rate_limits.DESIGN_CHECKS)
def topic(request: HttpRequest, key: str) -> HttpResponse:
    def save(typed: Typed) -> None:
        request.session[SESSION_KEY] = {**tried_in(request), **typed}

    home = reverse("design_check")
    return topic_page(request, Workbook(tried_in(request), save, home, home), key)


@public
def clear(request: HttpRequest) -> HttpResponse:
    page = Page("Start over?", "Clear my figures", reverse("design_check"), "This cannot be undone.", grave=True)
    return act(request, page, Confirm(request), lambda data: request.session.pop(SESSION_KEY, None))
