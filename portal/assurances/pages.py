"""A case's Assurance tab, which the holder and the office both read."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock, own_time
from cases.access import ANYONE_ON_CASE
from cases.formatting import count
from cases.models import Case, Letter
from cases.services.fees.account import standing_lines
from office.standing.reading import standing_for
from permits.models import Assurance, AssuranceEntry
from permits.models.assurances import DrawNotice
from permits.services.assurances import draws, ledger, releases
from permits.services.assurances.reminders import warning_days
from portal.shared.rules import about, can_of
from reviews.services.guards import is_applying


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
    permits = list(case.permits.prefetch_related("assurance_entries"))
    standing = standing_for(case, clock.now())
    latest = {each.position: each for each in case.cost_estimates.all()}
    entries = list(
        AssuranceEntry.objects.filter(assurance__case=case)
        .select_related("assurance", "permit", "reversal", "demand__payment")
        .prefetch_related(Prefetch("letters", Letter.objects.only("kind", "canceled")))
    )
    earlier, lines = ledger_for(request, case, entries)
    instruments = []
    for each in case.assurances.select_related("offered_for"):
        if not (staff or each.is_open or any(line.assurance_id == each.pk for line in lines)):
            continue
        shares = ledger.shares_in(entry for entry in entries if entry.assurance_id == each.pk)
        instruments.append((each, shares, ledger.unused_among(shares), expiry_of(each, today)))
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None).select_related("permit__case", "letter")
    demands = list(case.demands.filter(closed_on=None))
    context = {
        "case": case,
        "permits": [
            (each, standing.item(each).status, latest.get(position)) for position, each in enumerate(permits, 1)
        ],
        "any_owed": any(each.assurance_owed_cents for each in permits),
        "next_estimate": latest.get(len(permits) + 1),
        "applying": is_applying(case),
        "instruments": sorted(instruments, key=lambda row: not row[0].is_open),
        "entries": lines,
        "earlier": earlier,
        "others_letters": () if staff else own_time.others_letters(case.pk),
        "held": sum(entry.cents for entry in entries),
        "notices": [
            (each, each.first_day(today), draws.draw_obstacle(each, today) if staff else "")
            for each in notices.prefetch_related("entries", "letter__deliveries__party")
        ],
        "demands": demands,
        "flags": case.attorney_flags.filter(cleared_on=None) if staff else [],
        "unpaid": releases.unpaid_among(list(standing_lines(case)), demands),
    }
    return render(request, "assurances/tab.html", context)


def ledger_for(request: HttpRequest, case: Case, entries: list[AssuranceEntry]) -> tuple[int, list[AssuranceEntry]]:
    """A new owner's side sees what was held when the permit became theirs, and each line since."""
    if not (handover := can_of(request).party and own_time.handover_of(case.pk)):
        return 0, entries
    lines = [each for each in entries if each.recorded_at > handover.recorded_at]
    return sum(each.cents for each in entries) - sum(each.cents for each in lines), lines
