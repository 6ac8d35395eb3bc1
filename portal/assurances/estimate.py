"""Entering and reading the itemized cost estimate."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK
from cases.law import law
from cases.models import Case
from permits.models import Permit
from permits.models.assurances import CostEstimate
from permits.services.assurances import estimates
from portal.assurances.pages import tab_of
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, can_of, user_of

_SPARE_ROWS, _MOST_ROWS = 4, 200
_PARTS = ("description", "quantity", "unit", "unit_cents")


class EstimateForm(Form):
    prepared_by = fields.Text("Prepared by")
    on = fields.Day("Date received", initial=clock.today)
    documents = Attachments("Bids or other support", required=False)

    def ask_items(self, items: list[estimates.Item], *, more: bool) -> None:
        shown = sum(name.startswith("description_") for name in self.data)
        self.size = min(shown + more * _SPARE_ROWS if shown else len(items) + _SPARE_ROWS, _MOST_ROWS)
        self.layout = list(self.fields)
        for row in range(self.size):
            self.fields |= {
                f"description_{row}": fields.Text(f"Item {row + 1}", required=False),
                f"quantity_{row}": fields.Number(f"Item {row + 1}: quantity", required=False),
                f"unit_{row}": fields.Text(f"Item {row + 1}: unit", limit=30, required=False),
                f"unit_cents_{row}": fields.Money(f"Item {row + 1}: unit price", required=False),
            }
            for part in _PARTS:
                self.fields[f"{part}_{row}"].widget.attrs["class"] = "form-control"
        for row, item in enumerate(items):
            self.initial.update({f"{part}_{row}": getattr(item, part) for part in _PARTS})

    def rows(self) -> list[list[Any]]:
        return [[self[f"{part}_{row}"] for part in _PARTS] for row in range(self.size)]

    def clean(self) -> dict[str, Any]:
        data, items = self.cleaned_data, []
        for row in range(self.size):
            typed = {part: data.pop(f"{part}_{row}", None) for part in _PARTS}
            if all(value in (None, "") for value in typed.values()):
                continue
            if typed["quantity"] is None:
                typed["quantity"] = 1  # A lump sum.
            wanted = {
                "description": "Say what it is.",
                "quantity": "Enter more than zero.",
                "unit_cents": "Enter a price.",
            }
            for part, message in wanted.items():
                if not typed[part] and f"{part}_{row}" not in self.errors:
                    self.add_error(f"{part}_{row}", message)
            if not self.errors:
                items.append(estimates.Item(**typed))
        return {**data, "items": items}


@edits
@about(Case, APPLICANT_OR_DESK)
def for_application(request: HttpRequest, case: Case) -> HttpResponse:
    return _enter(request, case, None)


@edits
@about(Permit, APPLICANT_OR_DESK)
def for_permit(request: HttpRequest, permit: Permit) -> HttpResponse:
    return _enter(request, permit.case, permit)


@about(CostEstimate, ANYONE_ON_CASE)
def read(request: HttpRequest, estimate: CostEstimate) -> HttpResponse:
    context = {
        "case": estimate.case,
        "estimate": estimate,
        "items": estimates.items_of(estimate),
        "others": estimate.case.cost_estimates.filter(position=estimate.position).exclude(pk=estimate.pk),
    }
    return render(request, "assurances/estimate.html", context)


def _enter(request: HttpRequest, case: Case, permit: Permit | None) -> HttpResponse:
    last, party, more = estimates.latest_estimate(case, permit), can_of(request).party, "more" in request.POST
    author = last.prepared_by if last else user_of(request).name if party else ""
    form = EstimateForm(request, case=case, initial={"prepared_by": author})
    if party:
        del form.fields["on"]
    form.ask_items(estimates.items_of(last) if last else [], more=more)
    intro = (
        "List what it will cost to carry out the erosion control and stormwater plans. The office sets any "
        f"financial assurance from this, and never above it ({law().cite('assurance_cap')})."
    )
    title = f"Cost estimate for permit {permit.number}" if permit else "Cost estimate"
    page = Page(
        title, "Save the estimate", tab_of(case), intro, "Estimate saved.", template="assurances/estimate_form.html"
    )
    if more:
        form.is_valid()  # Takes in any files that were picked.
        form.errors.clear()
        return show(request, page, form)
    return act(request, page, form, lambda data: estimates.save_estimate(case, permit=permit, **data, **by(request)))
