"""One reader's copy of a letter, when it comes back or its printout is out of date."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from cases import clock
from cases.access import DESK
from cases.models import Delivery, Letter
from office.letters import deliveries
from portal.letters.tray import SentForm
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form, ReasonForm, only_when, side_by_side
from portal.shared.rules import about, by
from reviews.services import out_of_order


class CameBackForm(Form):
    on = fields.Day("When did it come back?", initial=clock.today)
    why = fields.Text("What does the envelope or the returned email say?", limit=300)


@about(Letter, DESK)
def came_back(request: HttpRequest, letter: Letter, copy: int) -> HttpResponse:
    delivery = get_object_or_404(letter.deliveries, pk=copy)
    intro = (
        f"“{letter.title}” stays on record as sent, and goes to the print tray to be mailed again. "
        "If the address was wrong, correct it under People before you print it."
    )
    title, back = f"The letter to {delivery.name} came back", letter.get_absolute_url()
    page = Page(title, "Record that it came back", back, intro, "Recorded. It is in the print tray.")
    form = CameBackForm(request, case=letter.case)
    return act(request, page, form, lambda data: deliveries.record_returned(delivery, **data, **by(request)))


@about(Letter, DESK)
def stop_trying(request: HttpRequest, letter: Letter, copy: int) -> HttpResponse:
    delivery = get_object_or_404(letter.deliveries, pk=copy)
    intro = f"“{letter.title}” came back. It leaves the tray, and the record will say that it never arrived."
    page = Page(f"Stop trying to reach {delivery.name}", "Stop trying", reverse("tray"), intro, "Done.", grave=True)
    form = ReasonForm(request, "Say how you looked for a better address.", case=letter.case)
    return act(request, page, form, lambda data: deliveries.stop_trying(delivery, **data, **by(request)))


class PrintoutForm(SentForm):
    fate = fields.one_of("Where is the printout?", [("here", "I have thrown it away"), ("gone", "It had already gone")])
    how = fields.one_of("How did it go?", deliveries.WAYS_ON_PAPER, initial=Delivery.How.MAILED)
    layout = ["fate", only_when("fate", ["gone"], side_by_side("how", "on"))]


@about(Letter, DESK)
def outdated_printout(request: HttpRequest, letter: Letter, copy: int) -> HttpResponse:
    delivery = get_object_or_404(letter.deliveries, pk=copy)
    form = PrintoutForm(request, case=letter.case)
    if letter.is_waiting and (version := out_of_order.possible_answer(letter)):
        question = f"If it had gone, was version {version.version} the answer to it?"
        form.fields["answered"] = fields.one_of(question, [("yes", "Yes"), ("no", "No")], required=False)
        form.layout = [*form.layout, "answered"]

    def settle(data: dict[str, Any]) -> None:
        if data["fate"] == "here":
            deliveries.throw_away(delivery, **by(request))
        else:
            answered = {"yes": True, "no": False}.get(data.get("answered", ""))
            deliveries.record_outdated_sent(delivery, how=data["how"], on=data["on"], answered=answered, **by(request))

    fate = "was taken out" if letter.canceled else "changed"
    intro = f"“{letter.title}” to {delivery.name} {fate} after it was printed. Do not send that printout."
    return act(
        request, Page("A printout is out of date", "Record it", reverse("tray"), intro, "Recorded."), form, settle
    )
