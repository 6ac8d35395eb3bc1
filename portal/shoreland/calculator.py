"""The public shoreland calculator."""

from dataclasses import dataclass
from decimal import Decimal

from crispy_forms.layout import HTML
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import rate_limits
from cases.law import law
from cases.models import Office
from ordinance.shoreland import ShorelandFinding, check_lot
from portal.shared import screened
from portal.shared.forms.answers import AnswersForm
from portal.shared.forms.shoreland import ask_surfaces, first_surface
from portal.shared.rules import public
from portal.shared.throttle import limited
from reviews.kinds.shoreland import ABOUT_THE_LOT

_WIDTH = 320  # Of the picture's bar.


@dataclass(frozen=True)
class Gauge:
    """Positions along a bar that runs from zero to a little past the maximum, or past the lot if it is higher."""

    standard: int
    maximum: int
    lot: int
    label_at: int


def gauge(finding: ShorelandFinding) -> Gauge:
    standard, maximum = (law().figures[f"shoreland_{name}"].value for name in ("standard", "maximum"))
    end = max(maximum * Decimal("1.4"), finding.percent * Decimal("1.1"))
    at = [int(_WIDTH * percent / end) for percent in (standard, maximum, finding.percent)]
    return Gauge(at[0], at[1], at[2], min(max(at[2], 80), _WIDTH - 80))


@public
@limited(rate_limits.CALCULATIONS)
def calculator(request: HttpRequest) -> HttpResponse:
    if not Office.load().administers_shoreland:
        raise Http404
    answers, form = screened.answers(request), AnswersForm(request)
    if first := first_surface(answers):
        answers = answers.changed({"surfaces": [first]})
    form.layout = [*form.ask_all(answers, ABOUT_THE_LOT), HTML("<h2>Hard surfaces</h2>"), *ask_surfaces(form, answers)]
    finding = None
    if form.is_sent():
        changes = form.changes(answers)
        screened.keep(request, changes)
        lot = answers.changed(changes).lot()
        finding = lot and check_lot(lot, law())
    return render(request, "shoreland/calculator.html", {"form": form, "finding": finding})
