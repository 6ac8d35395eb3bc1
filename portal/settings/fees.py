"""The fee and contribution schedules, and what has been contributed in each watershed."""

from datetime import date

from crispy_forms.layout import Fieldset
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock, fees
from cases.access import ADMINISTRATOR, STAFF, not_own_case
from cases.models import AccountEntry, FeeRate, Office
from cases.models.money import fee_items
from office.settings import fee_schedule
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.rules import staff_view, user_of
from reviews.services.contributions import contributions_by_watershed, standing_contributions

_PARTS = {"flat_cents": "Flat fee", "per_acre_cents": "Per acre disturbed", "per_hour_cents": "Per hour of review"}


def _offered_items() -> dict[str, object]:
    shoreland = Office.load().administers_shoreland
    return {item: label for item, label in fee_items() if shoreland or item != FeeRate.Item.SHORELAND}


class FeesForm(Form):
    """The boxes hold the fees of one day."""

    effective_on = fields.Day("In force from", "Fees that are already charged stay as they are.")

    def __init__(self, request: HttpRequest, day: date) -> None:
        super().__init__(request, initial={"effective_on": day})
        self.in_force = fees.rates_on(day)
        self.layout = ["effective_on"]
        for item, title in _offered_items().items():
            for part, label in _PARTS.items():
                field = self.fields[f"{item}_{part}"] = fields.Money(label, required=False)
                self.expected.add(f"{item}_{part}")
                if rate := self.in_force.get(item):
                    field.initial = getattr(rate, part) or (0 if part == "flat_cents" else None)
            self.layout.append(Fieldset(str(title), side_by_side(*(f"{item}_{part}" for part in _PARTS))))

    def changes(self) -> dict[str, dict[str, int]]:
        found: dict[str, dict[str, int]] = {}
        for item in _offered_items():
            for part in _PARTS:
                typed, rate = self.cleaned_data[f"{item}_{part}"], self.in_force.get(item)
                if (typed or 0) != getattr(rate, part) if rate else typed is not None:
                    found.setdefault(item, {})[part] = typed or 0
        return found


@edits
@staff_view(ADMINISTRATOR)
def schedule(request: HttpRequest) -> HttpResponse:
    today = clock.today()
    coming = fee_schedule.coming_changes(today)
    day = next((each for each in coming if each.isoformat() == request.GET.get("from")), today)
    form = FeesForm(request, day)
    intro = (
        "Enter what your board has approved. The parts add up. Blank means not set yet; 0 means no fee. "
        "Only the boxes that you change are published."
    )
    page = Page(
        "Fees",
        "Publish these fees",
        reverse("settings"),
        intro,
        "The fee schedule is published.",
        template="settings/fees.html",
        context={"coming": coming.items(), "day": day, "is_today": day == today},
    )
    return act(
        request,
        page,
        form,
        lambda data: fee_schedule.set_fees(form.changes(), effective_on=data["effective_on"], actor=user_of(request)),
    )


class ContributionRateForm(Form):
    practice = fields.Text("Practice", "Like “Infiltration basin”. Use an existing name to change its rate.", limit=100)
    unit = fields.Text("Per what?", "Like “acre treated”.", limit=60)
    cents = fields.Money("Average cost", "Enter 0 to take a practice off the schedule.")
    effective_on = fields.Day("In force from", initial=clock.today)


@staff_view(ADMINISTRATOR)
def contribution_rate(request: HttpRequest) -> HttpResponse:
    page = Page("Set a contribution rate", "Publish the rate", reverse("contributions"), done="Published.")
    form = ContributionRateForm(request)
    return act(request, page, form, lambda data: fee_schedule.set_contribution_rate(**data, actor=user_of(request)))


@staff_view(STAFF)
def contributions(request: HttpRequest) -> HttpResponse:
    standing = standing_contributions().filter(not_own_case(user_of(request), "application__case"))
    entries = AccountEntry.objects.filter(case__in=standing.values("application__case"))
    owed = dict(entries.values_list("case").annotate(Sum("cents")).order_by())
    lines = [
        (each, owed[each.application.case_id] <= 0) for each in standing.select_related("entry", "application__case")
    ]
    context = {
        "totals": contributions_by_watershed(),
        "lines": lines,
        "rates": fees.contribution_rates_on(clock.today()),
    }
    return render(request, "settings/contributions.html", context)
