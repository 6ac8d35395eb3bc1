"""Permitted sites, their inspections, and permanent practices."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from django.db.models import BigIntegerField, Case, OuterRef, Q, Subquery, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce
from django.utils.timezone import get_current_timezone

from cases.clock import day_of
from cases.formatting import area
from cases.models import CaseParcel, Event
from cases.models.search_card import address_key
from office.reports.figures import Entry, Figure, Period, Section, columns, entries
from ordinance.law import SQ_FT_PER_ACRE
from ordinance.working_days import ONE_DAY
from permits.models import Permit, ReleaseFinding
from permits.models.bmps import Practice, UpkeepEntry
from permits.models.construction import Inspection, Work
from permits.models.old_permit import OldPermit
from permits.readiness import FINAL_INSPECTION
from permits.services.bmps.old_records import OLD_INSPECTION
from reviews.models import Application


class Sites:
    """Every permit that stood at some time in the period, with the ground that it disturbs."""

    def __init__(self, period: Period) -> None:
        issued = Permit.objects.filter(issued_on__lte=period.last).exclude(state=Permit.State.VOID)
        issued = issued.exclude(ended_on__lt=period.first)
        self.period, self.permits = period, list(issued.select_related("case"))
        self._areas: dict[int | None, Decimal | None] = dict(OldPermit.objects.values_list("permit", "disturbed_sq_ft"))
        first_phases = issued.values_list(Coalesce("first_phase", "pk", output_field=BigIntegerField()))
        filed = Application.objects.filter(permit__in=first_phases)
        stated = KeyTextTransform("disturbed_sq_ft", "submission__stored_answers")
        for pk, corrected, given in filed.values_list("permit", "corrected_sq_ft", stated):
            unstated = given in (None, "null")  # As SQLite has it.
            self._areas[pk] = corrected if corrected is not None or unstated else Decimal(str(given))
        stretches = Work.objects.filter(permit__in=issued, start_on__lte=period.last).order_by("start_on", "pk")
        # The last that had begun by the period's end.
        self._stabilized = dict(stretches.values_list("permit", "stabilized_on"))
        undated = OldPermit.objects.filter(permit__ended_on=None)
        self._imported_at = dict(undated.values_list("permit", "imported__run__ran_at"))
        self._parcels: dict[int, list[int]] = defaultdict(list)
        parcels = CaseParcel.objects.filter(case__in=issued.values("case"), removed_on=None)
        for case, parcel in parcels.values_list("case", "parcel"):
            self._parcels[case].append(parcel)

    def area(self, permit: Permit) -> Decimal | None:
        return self._areas.get(permit.first_phase_id or permit.pk) or None  # A zero stood for "not known".

    def is_large(self, permit: Permit) -> bool:
        return (self.area(permit) or 0) >= SQ_FT_PER_ACRE

    def was_active(self, permit: Permit) -> bool:
        ends = [permit.ended_on, self._stabilized.get(permit.pk)]
        if not permit.is_open and not permit.ended_on:  # Imported without its closing date.
            imported_at = self._imported_at.get(permit.pk)
            ends += [permit.expires_on or permit.issued_on, imported_at and day_of(imported_at)]
        return all(end >= self.period.first for end in ends if end)

    def is_still_active(self, permit: Permit) -> bool:
        ends = [permit.ended_on, self._stabilized.get(permit.pk)]
        return bool(permit.is_open or permit.ended_on) and all(end > self.period.last for end in ends if end)

    def by_site(self, permits: Iterable[Permit]) -> list[list[Permit]]:
        """One site's cases share an address, or a tax key. Lots with one tax key and their own addresses are apart."""
        addresses = {permit: address_key(permit.case.address) for permit in permits}
        on_parcel: dict[int, set[str]] = defaultdict(set)
        for permit, address in addresses.items():
            for parcel in self._parcels[permit.case_id] if address else ():
                on_parcel[parcel].add(address)
        joined: dict[Hashable, Hashable] = {}

        def site_of(mark: Hashable) -> Hashable:
            while mark in joined:
                mark = joined[mark]
            return mark

        for permit, address in addresses.items():
            marks: list[Hashable] = [address] if re.search(r"\d", address) else []  # A road's name alone is no site.
            parcels = self._parcels[permit.case_id]
            marks += [("parcel", each) for each in parcels if not address or len(on_parcel[each]) == 1]
            for mark in marks:
                if (ours := site_of(permit.case_id)) != (theirs := site_of(mark)):
                    joined[ours] = theirs
        sites = defaultdict(list)
        for permit in addresses:
            sites[site_of(permit.case_id)].append(permit)
        return list(sites.values())

    def entry(self, permit: Permit, on: date | None) -> Entry:
        assert on
        size = self.area(permit)
        return Entry(permit.case_id, on, f"Permit {permit.number}, {'area unknown' if size is None else area(size)}")


def site_sections(period: Period, *, at_its_end: bool = False) -> list[Section]:
    """Counts the sites that were active on any day of the period, or only those that still were `at_its_end`."""
    sites = Sites(period)
    on_large_sites: set[int | None] = set()
    large, expired = [], []
    small: list[Entry] = []
    unknown: list[Entry] = []
    for permits in sites.by_site(filter(sites.is_still_active if at_its_end else sites.was_active, sites.permits)):
        # One with no area on record may be the largest, unless another is known to be large.
        largest = max(
            permits, key=lambda permit: (sites.is_large(permit), not sites.area(permit), sites.area(permit) or 0)
        )
        entry = sites.entry(largest, largest.issued_on)
        if not sites.is_large(largest):
            (unknown if sites.area(largest) is None else small).append(entry)
            continue
        large.append(entry)
        on_large_sites.update(permit.case_id for permit in permits)
        if all(permit.expires_on and permit.expires_on < period.first for permit in permits):
            expired.append(entry)

    def issued(permits: list[Permit]) -> list[Entry]:
        return [sites.entry(permit, permit.issued_on) for permit in permits if permit.issued_on in period]

    closed = [sites.entry(permit, permit.ended_on) for permit in sites.permits if permit.ended_on in period]
    active = [
        Figure("large-sites", "Active sites of one acre or more", large),
        Figure("large-expired", "Of these, permit expired earlier and never closed out", expired),
        Figure("small-sites", "Active sites under one acre", small),
        Figure("unsized-sites", "Active sites with no area on record", unknown),
    ]
    counted = [
        Figure("issued", "Permits issued", issued(sites.permits)),
        Figure("issued-large", "Of these, for one acre or more", issued(list(filter(sites.is_large, sites.permits)))),
        Figure("issued-deemed", "Of these, approved by law", issued([each for each in sites.permits if each.deemed])),
        Figure("terminated", "Permits terminated", closed),
    ]
    note = "A site is active from its permit's issue until it is found stabilized or the permit is terminated."
    return [
        Section(
            "Construction sites", active, f"{note} Any one day counts, and a site with several permits counts once."
        ),
        Section("Permits", counted),
        *_inspections(period, on_large_sites),
    ]


def _inspections(period: Period, large: set[int | None]) -> list[Section]:
    start, end = (datetime.combine(day, time.min, get_current_timezone()) for day in period.days)
    logged = Inspection.objects.filter(strike=None, inspected_at__gte=start, inspected_at__lt=end + ONE_DAY)
    finals = ReleaseFinding.objects.filter(
        condition=FINAL_INSPECTION, status__in=["met", "not_met"], happened_on__range=period.days
    )
    ours: list[Entry] = []
    theirs: dict[str, list[Entry]] = defaultdict(list)
    for each in logged.defer("findings", "notes"):
        entry = Entry(each.case_id, day_of(each.inspected_at), f"{each.title} by {each.inspector}")
        (ours if each.by_village else theirs[each.reason]).append(entry)
    ours += (
        final := entries(
            columns(finals, "permit__case", "happened_on", "permit__number"), "Final inspection, permit {}"
        )
    )
    figures = [
        Figure("inspections", "Site inspections by the office", ours),
        Figure("inspections-large", "Of these, at one acre or more", [each for each in ours if each.case_id in large]),
        Figure("inspections-final", "Of these, final inspections", final),
        Figure("log-weekly", "Weekly inspections logged by permit holders", theirs["weekly"]),
        Figure("log-rain", "Rain inspections logged by permit holders", theirs["rain"]),
        Figure("log-other", "Other inspections logged by permit holders", theirs["other"]),
    ]
    note = "Entries struck as mistakes are left out, as are logs that holders keep outside the portal."
    return [Section("Construction inspections", figures, note, chart=True)]


def practice_section(period: Period) -> Section:
    standing = Practice.objects.exclude(state=Practice.State.REMOVED)
    standing = standing.filter(Q(permit__approved_on__range=period.days) | Q(permit=None))
    # A planned one is tied to its permit only at hand-over.
    planned = Permit.objects.filter(case=OuterRef("case"), has_stormwater_plan=True)
    planned_on = Subquery(planned.exclude(state__in=["terminated", "void"]).values("approved_on")[:1])
    approved_on = Case(When(permit=None, state=Practice.State.PLANNED, then=planned_on), default="permit__approved_on")
    practices: Any = standing.exclude(permit__state=Permit.State.VOID).annotate(approved_on=approved_on)
    upkeep = UpkeepEntry.objects.filter(happened_on__range=period.days).select_related("practice")
    old = Event.objects.filter(kind=OLD_INSPECTION, happened_on__range=period.days)
    approved = [
        Entry(each.case_id, each.approved_on, f"{each}, {each.kind_entry.title}")
        for each in practices
        if each.approved_on in period
    ]

    def history(*kinds: str) -> list[Entry]:
        rows = (row for row in upkeep if row.kind in kinds)
        return [Entry(row.practice.case_id, row.happened_on, f"{row.practice} inspected") for row in rows]

    inspections = [*history("passed", "failed"), *entries(columns(old, "case", "happened_on", "summary"))]
    latest = {each.what: each for each in sorted(inspections, key=lambda each: each.on)}
    figures = [
        Figure("bmps-approved", "BMPs approved", approved),
        Figure("bmps-inspected", "BMPs inspected", list(latest.values())),
        Figure("bmp-inspections", "BMP inspections", inspections),
        Figure("bmp-failures", "Of these, found to need work", history("failed")),
        Figure("bmp-reports", "Inspection reports from BMP owners", history("report")),
    ]
    note = "A BMP is approved with its permit. An imported BMP brings only its last inspection."
    return Section("Permanent stormwater BMPs", figures, note, chart=True)
