"""Where staff choose the digest, and make or revoke their calendar link."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cases.access import STAFF
from cases.models import Office
from office.today import subscriptions
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.rules import by, staff_view, user_of

_SHOWN_ONCE = "new_feed_link"


class DigestForm(Form):
    wanted = fields.check("Email me a digest each morning", "On days that the office is open, if anything needs you.")


@staff_view(STAFF)
def choose(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    mine = subscriptions.of(user)
    context = {"mine": mine, "link": request.session.pop(_SHOWN_ONCE, "")}
    template = "today/subscriptions.html"
    page = Page(
        "Your digest and calendar feed", "Save", reverse("home"), "", "Saved.", template=template, context=context
    )
    form = DigestForm(request, initial={"wanted": mine.wants_digest})
    return act(request, page, form, lambda data: subscriptions.choose_digest(data["wanted"], actor=user))


@staff_view(STAFF)
def new_feed(request: HttpRequest) -> HttpResponse:
    def make(data: dict[str, Any]) -> None:
        link = Office.load().link(reverse("calendar_feed", args=[subscriptions.new_feed(**by(request))]))
        request.session[_SHOWN_ONCE] = request.build_absolute_uri(link)

    intro = "Anyone with the link can read the office's deadlines without signing in. Any earlier link stops working."
    return act(
        request, Page("Make a calendar link?", "Make the link", reverse("subscriptions"), intro), Confirm(request), make
    )


@staff_view(STAFF)
def revoke_feed(request: HttpRequest) -> HttpResponse:
    intro = "The link stops working at once. Your calendar may keep what it has already read."
    page = Page(
        "Turn off your calendar link?", "Turn it off", reverse("subscriptions"), intro, "Turned off.", grave=True
    )
    return act(request, page, Confirm(request), lambda data: subscriptions.revoke_feed(**by(request)))
