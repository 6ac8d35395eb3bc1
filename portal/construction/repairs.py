"""A repair that an inspection called for: recording it as done, and more time for it."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from cases.access import FIELD
from cases.formatting import date_and_time
from permits.models.construction import Repair
from permits.services.construction import repairs
from permits.services.construction.guards import HOLDER_OR_FIELD
from portal.construction.site import site_url
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, only_when, side_by_side
from portal.shared.forms.moments import MomentForm
from portal.shared.rules import about, by


def _repair_intro(repair: Repair) -> str:
    return f"{repair} (due {date_and_time(repair.due_at)})"


class RepairForm(MomentForm):
    note = fields.LongText("What was done", rows=2)
    photos = Attachments("Photos", required=False)
    layout = ["note", side_by_side("day", "time"), "photos"]


@about(Repair, HOLDER_OR_FIELD)
def complete_repair(request: HttpRequest, repair: Repair) -> HttpResponse:
    form = RepairForm(request, case=repair.case)
    page = Page("Record a repair as done", "Record it", site_url(repair.case), _repair_intro(repair), "Recorded.")

    def complete(data: dict[str, Any]) -> None:
        repairs.complete(repair, note=data["note"], photos=data["photos"], at=form.moment(), **by(request))

    return act(request, page, form, complete)


class WeatherForm(Form):
    weather = fields.LongText("How does the weather stand in the way, and how long do you need?", rows=3)


@about(Repair, HOLDER_OR_FIELD)
def ask_for_time(request: HttpRequest, repair: Repair) -> HttpResponse:
    done = "The office has your request. The due time stands unless it allows longer."
    page = Page("Ask for more time", "Ask the office", site_url(repair.case), _repair_intro(repair), done)
    form = WeatherForm(request, case=repair.case)
    return act(request, page, form, lambda data: repairs.ask_for_time(repair, **data, **by(request)))


class ExtensionForm(Form):
    allow = fields.one_of("Decision", [("yes", "Allow longer"), ("no", "Refuse")], initial="yes")
    through = fields.Day("Allow through the end of", required=False)
    reason = fields.LongText("The weather, or why you refuse", rows=2)
    layout = ["allow", only_when("allow", ["yes"], "through"), "reason"]

    def clean(self) -> None:
        if self.cleaned_data.get("allow") == "yes" and not self.cleaned_data.get("through", True):
            self.add_error("through", "Fill this in.")


@about(Repair, FIELD)
def extend_repair(request: HttpRequest, repair: Repair) -> HttpResponse:
    form = ExtensionForm(request, case=repair.case)
    form.expected.add("through")
    intro = _repair_intro(repair) + (f" They wrote: {repair.time_asked}" if repair.time_asked else "")
    page = Page("More time for weather", "Send the letter", site_url(repair.case), intro, "Decided.", preview=True)

    def decide(data: dict[str, Any]) -> None:
        if data["allow"] == "yes":
            repairs.extend(
                repair, through=data["through"], reason=data["reason"], confirmed=form.confirmed, **by(request)
            )
        else:
            repairs.refuse_time(repair, reason=data["reason"], **by(request))

    return act(request, page, form, decide)
