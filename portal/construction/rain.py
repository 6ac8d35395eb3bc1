"""Entering a rainfall."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from cases import clock, outbox
from cases.access import FIELD
from cases.formatting import count, listed
from cases.law import law, local
from cases.models import Case, Office
from permits.construction.record import site_of
from permits.services.construction import rainfall
from permits.services.construction.guards import RAIN_READER, inspectors_of
from portal.construction.site import site_url
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import side_by_side
from portal.shared.forms.merging import edits
from portal.shared.forms.moments import MomentForm
from portal.shared.rules import about, by, staff_view

_INCHES = re.compile(r"\s*(inch(es)?|in\.?|[\"\u201d]|\u2032\u2032)$")


class RainForm(MomentForm):
    inches = fields.Number("How much rain?", "The day's total.", suffix="inches", unit=_INCHES)
    no_runoff = fields.check("None of it ran off", "Then it calls for no inspection.")
    note = fields.Text("Gauge or note", required=False)
    layout = ["inches", side_by_side("day", "time"), "no_runoff", "note"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["day"].label, self.fields["time"].label = "Date it ended", "Time it ended"
        self.fields["time"].initial = None  # Left at the present, it would discount an inspection made since the rain.

    def rain(self) -> dict[str, Any]:
        data = self.cleaned_data
        reading = {"ended_at": self.moment(), "inches": data["inches"], "ran_off": not data["no_runoff"]}
        return {**reading, "note": data["note"], "confirmed": self.confirmed}


def _rule() -> str:
    rain, hours = law().figures["inspection_rain"], law().figures["rain_inspection"]
    return f"{rain} or more makes an inspection due within {hours} ({rain.section})."


@staff_view(FIELD)
def village_rain(request: HttpRequest) -> HttpResponse:
    form = RainForm(request)

    def record(data: dict[str, Any]) -> None:
        due = rainfall.record_for_village(**form.rain(), **by(request))
        messages.success(
            request, f"Recorded. {count(len(due), 'site') if due else 'No site'} must be inspected for it."
        )
        mail_works = Office.load().mail_tested and not outbox.is_held_up()
        if untold := [site.case.name for site in due if not (mail_works and inspectors_of(site.case))]:
            messages.warning(request, f"We could not email anyone at {listed(untold)}. Phone them.")

    intro = f"It applies to every active site, and their inspectors are told. {_rule()}"
    return act(request, Page(local("Record rain for the Village"), "Record it", reverse("sites"), intro), form, record)


@edits
@about(Case, RAIN_READER)
def site_rain(request: HttpRequest, case: Case) -> HttpResponse:
    initial = {}
    rainfalls = site_of(case, clock.now()).rainfalls
    if known := next((each for day, each in rainfalls.items() if str(day) == request.GET.get("day")), None):
        ended = timezone.localtime(known.ended_at).time()
        initial = {"day": known.day, "time": ended, "inches": known.inches, "no_runoff": not known.ran_off}
    form = RainForm(request, case=case, initial=initial)
    intro = f"Your own gauge takes the place of the {law().government}'s for that day. {_rule()}"
    page = Page("Record rain at this site", "Record it", site_url(case), intro, "Recorded.")
    return act(request, page, form, lambda data: rainfall.record_for_site(case, **form.rain(), **by(request)))
