"""A case's Assurance tab, which the holder and the office both read."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock
from cases.access import ANYONE_ON_CASE
from cases.models import Case
from cases.words import count
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurance import DrawNotice
from permits.services.assurance_watch import warning_days
from permits.services.assurances import draws, estimates, ledger, releases
from portal.rules import about, can_of


@dataclass(frozen=True)
class Expiry:
    tone: str
    label: str


def tab_of(case: Case) -> str:
    return reverse("assurances", args=[case.number])


def expiry_of(assurance: Assurance, today: date) -> Expiry | None:
    """Only once the warnings have begun."""
    if not (assurance.is_open and assurance.expires_on):
        return None
    left = (assurance.expires_on - today).days
    if left > max(warning_days()):
        return None
    label = "Expired" if left < 0 else f"Expires in {count(left, 'day')}" if left else "Expires today"
    return Expiry("bad" if left <= min(warning_days()) else "wait", label)


@about(Case, ANYONE_ON_CASE)
def tab(request: HttpRequest, case: Case) -> HttpResponse:
    today, staff = clock.today(), can_of(request).staff
    permits: list[Permit] = list(case.permits.annotate(held=Sum("assurance_entries__cents", default=0)))
    entries = AssuranceEntry.objects.filter(assurance__case=case).select_related("assurance", "permit", "reversal")
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None).select_related("permit", "letter")
    instruments = [(each, ledger.shares(each), expiry_of(each, today)) for each in case.assurances.all()]
    context = {
        "case": case,
        "permits": [(each, each.assurance_owed_cents, estimates.latest_estimate(case, each)) for each in permits],
        "owing_permits": [each for each in permits if each.assurance_owed_cents],
        "next_estimate": estimates.latest_estimate(case),
        "applying": is_applying(case),
        "instruments": sorted(instruments, key=lambda row: not row[0].is_open),
        "entries": entries.prefetch_related("letters"),
        "held": sum(entry.cents for entry in entries),
        "notices": [(each, draws.draw_obstacle(each, today) if staff else "") for each in notices],
        "flags": case.attorney_flags.filter(cleared_on=None) if staff else [],
        "unpaid": releases.unpaid_items(case),
    }
    return render(request, "assurances/tab.html", context)


def is_applying(case: Case) -> bool:
    return case.applications.filter(kind="permit", state__in=("draft", "in_review", "waiting")).exists()
