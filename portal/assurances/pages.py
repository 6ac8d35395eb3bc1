"""A case's Assurance tab, which the holder and the office both read."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Prefetch, QuerySet, Sum, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE
from cases.models import Case, Letter
from cases.together import grouped, one_of, together
from cases.words import count
from permits.models import Assurance, AssuranceEntry
from permits.models.assurance import DrawNotice
from permits.services.assurance_watch import warning_days
from permits.services.assurances import draws, ledger, releases
from portal.rules import about, can_of
from reviews.models import Application


@dataclass(frozen=True)
class Expiry:
    tone: str
    label: str


def tab_of(case: Case) -> str:
    return f"{case.get_absolute_url()}assurance/"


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
    entries = AssuranceEntry.objects.filter(assurance__case=case).select_related("assurance", "permit", "reversal")
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None).select_related("permit__case", "letter")
    found = together(
        permits=case.permits.annotate(held=Sum("assurance_entries__cents", default=0)).order_by("pk"),
        entries=entries,
        notices=notices.defer("letter__html", "letter__content"),
        assurances=case.assurances.select_related("offered_for"),
        estimates=case.cost_estimates.all(),
        flags=case.attorney_flags.filter(cleared_on=None),
        applying=one_of(permit_applications(case)),
    )
    prefetch_related_objects(found["entries"], Prefetch("letters", Letter.objects.defer("html", "content")))
    latest, ledgers = {each.position: each for each in found["estimates"]}, grouped(found["entries"], "assurance_id")
    permits = [
        (each, max((each.assurance_cents or 0) - each.held, 0) if each.is_open else 0, latest.get(position))
        for position, each in enumerate(found["permits"], 1)
    ]
    instruments = [(each, ledger.shares_in(ledgers[each.pk]), expiry_of(each, today)) for each in found["assurances"]]
    context = {
        "case": case,
        "permits": permits,
        "owing_permits": [each for each, owed, _ in permits if owed],
        "next_estimate": latest.get(len(permits) + 1),
        "applying": bool(found["applying"]),
        "instruments": sorted(instruments, key=lambda row: not row[0].is_open),
        "entries": found["entries"],
        "held": sum(entry.cents for entry in found["entries"]),
        "notices": [(each, draws.draw_obstacle(each, today) if staff else "") for each in found["notices"]],
        "flags": found["flags"] if staff else [],
        "unpaid": releases.unpaid_items(case),
    }
    return render(request, "assurances/tab.html", context)


def permit_applications(case: Case) -> QuerySet[Application]:
    return case.applications.filter(kind="permit", state__in=("draft", "in_review", "waiting"))
