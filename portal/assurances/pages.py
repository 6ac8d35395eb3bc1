"""A case's Assurance tab, which the holder and the office both read."""

from dataclasses import dataclass
from datetime import date

from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ANYONE_ON_CASE
from cases.models import Case, Delivery
from cases.together import Found, Reads, attach, attach_all, grouped, one_of, prepared_on_case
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
    today, staff, found = clock.today(), can_of(request).staff, _books(case)
    permits, latest = found["permits"], {each.position: each for each in found["estimates"]}
    ledgers = grouped(found["entries"], "assurance_id")
    instruments = [(each, ledger.shares_in(ledgers[each.pk]), expiry_of(each, today)) for each in found["assurances"]]
    context = {
        "case": case,
        "permits": [(each, latest.get(position)) for position, each in enumerate(permits, 1)],
        "any_owed": any(each.assurance_owed_cents for each in permits),
        "next_estimate": latest.get(len(permits) + 1),
        "applying": bool(found["applying"]),
        "instruments": sorted(instruments, key=lambda row: not row[0].is_open),
        "entries": found["entries"],
        "held": sum(entry.cents for entry in found["entries"]),
        "notices": [(each, draws.draw_obstacle(each, today) if staff else "") for each in found["notices"]],
        "flags": found["flags"] if staff else [],
        "unpaid": releases.unpaid_among(found["account"]),
    }
    return render(request, "assurances/tab.html", context)


def _books(case: Case) -> Found:
    """Each record comes with the rows that its sums read, so that none of them makes a query."""
    found = _read(case)
    entries, notices = found["entries"], found["notices"]
    attach_all([case], "permits", found["permits"])
    attach_all(found["permits"], "assurance_entries", entries)
    attach_all(found["permits"], "draw_notices", notices)
    attach_all(notices, "entries", entries)
    attach_all([each.letter for each in notices], "deliveries", found["deliveries"])
    letters = grouped(found["letters"], "entry")
    for entry in entries:
        attach(entry, "letters", letters[entry.pk])
    return found


@prepared_on_case
def _read(case: Case) -> Reads:
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None)
    letters = case.letters.annotate(entry=F("assurance_entries")).filter(entry__isnull=False)
    return {
        "permits": case.permits.all(),
        "entries": AssuranceEntry.objects.filter(assurance__case=case).select_related("assurance", "reversal"),
        "letters": letters.defer("html", "content"),
        "notices": notices.select_related("letter").defer("letter__html", "letter__content"),
        "deliveries": Delivery.objects.filter(letter__in=notices.values("letter")).select_related("party", "mail"),
        "assurances": case.assurances.select_related("offered_for"),
        "estimates": case.cost_estimates.all(),
        "flags": case.attorney_flags.filter(cleared_on=None),
        "account": releases.standing_lines(case),
        "applying": one_of(permit_applications(case)),
    }


def permit_applications(case: Case) -> QuerySet[Application]:
    return case.applications.filter(kind="permit", state__in=("draft", "in_review", "waiting"))
