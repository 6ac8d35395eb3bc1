"""A site's placard, its inspection reports and log, and the notices of its construction."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

import segno
from django.urls import reverse

from accounts.refusals import Refused
from cases import photos
from cases.clock import day_of
from cases.formatting import date_and_time, long_date
from cases.law import law
from cases.letters.wording import Block, Text, Wording, item
from cases.models import Case, Document, Office
from permits.construction.record import Site
from permits.construction.shortfalls import miss_text
from permits.models import Permit
from permits.models.construction import Condition, Inspection, Repair

say = Wording(Path(__file__).with_suffix(".toml"))

MOST_PHOTOS_PRINTED = 150


def about(case: Case) -> dict[str, str]:
    return {"case": case.number, "project": case.name}


def placard(permit: Permit) -> Text:
    office = Office.load()
    if not permit.issued_on or permit.state != Permit.State.ACTIVE:
        raise Refused("Only a permit that is in force has a placard.")
    address = office.printed_link(reverse("permit_status", args=[permit.number]))
    facts = [
        ["Permit holder", str(permit.case.owner)],
        ["Phase", permit.phase],
        ["In force", f"From {long_date(permit.issued_on)}"],
    ]
    if permit.expires_on:
        facts[-1][1] = f"{long_date(permit.issued_on)} through {long_date(permit.expires_on)}"
    return say(
        "placard",
        number=permit.number,
        banner=[{"type": "banner", "over": "Stormwater permit", "text": permit.number}],
        facts=[row for row in facts if row[1]],
        code=[_qr_code(address)] if address else [],
        phone=office.phone or None,
    )


def _qr_code(address: str) -> Block:
    # Level Q can be read though a quarter of it is muddy.
    code = segno.make_qr(address, error="q").svg_data_uri(scale=12, light="white")
    return {"type": "picture", "source": code, "alt": f"QR code for {address}", "caption": address, "size": "small"}


def repair_items(repairs: Iterable[Repair]) -> list[Block]:
    return [item(repair.needed, number=n, title=repair.practice) for n, repair in enumerate(repairs, 1)]


def inspection_facts(inspection: Inspection) -> list[list[str]]:
    qualified = law().lists["inspector_qualifications"].get(inspection.qualification)
    who = [inspection.inspector, qualified.title if qualified else "", inspection.credential]
    when = date_and_time(inspection.inspected_at)
    if inspection.finished_at:
        when += f", until {date_and_time(inspection.finished_at).partition(' at ')[2]}"
    rows = [
        ["Inspected", when],
        ["Inspector", ", ".join(filter(None, who))],
        ["Reason", inspection.get_reason_display()],
        ["Weather", inspection.weather],
        ["Stage of the work", inspection.phase],
        ["Notes", inspection.notes],
        ["Entered", f"{date_and_time(inspection.recorded_at)} by {inspection.recorded_by.name}"],
    ]
    return [row for row in rows if row[1]]


def findings_table(inspection: Inspection) -> list[list[str]]:
    rows = [
        [each["title"], Condition(each["condition"]).label, each["note"]]
        for each in inspection.findings
        if each["condition"] != Condition.UNUSED or each["note"]
    ]
    return rows and [["Practice", "Condition", "Note"], *rows]


def report_facts(inspection: Inspection, repairs: Sequence[Repair], due_at: datetime | None) -> dict[str, Any]:
    return {
        "on": inspection.inspected_at,
        "result": "repairs needed" if repairs else "no repairs needed",
        "due": due_at and date_and_time(due_at),
        "repairs": repair_items(repairs),
        "facts": inspection_facts(inspection)[:-1],  # The letter has its own date.
        "findings": findings_table(inspection),
    }


def inspection_report(inspection: Inspection, repairs: Sequence[Repair], taken: Sequence[Document]) -> Text:
    facts = report_facts(inspection, repairs, repairs[0].due_at if repairs else None)
    return say("village_inspection", **facts, photos=_pictures(taken))


def repair_outcome(repair: Repair) -> str:
    due = "Our report is not sent yet" if repair.awaits_report else f"Due {date_and_time(repair.due_at)}"
    parts = [due, repair.weather and f"Longer allowed for weather: {repair.weather}"]
    if repair.done_at:
        parts += [f"Done{' late' if repair.was_late else ''} {date_and_time(repair.done_at)}", repair.done_note]
    return "\n".join(filter(None, [*parts, "" if repair.done_at else "Not recorded as done"]))


def _entries_of(case: Case, first: date | None, last: date | None) -> list[Inspection]:
    every = case.site_inspections.select_related("strike", "recorded_by").prefetch_related("photos", "repairs__photos")
    return [each for each in every if (first or date.min) <= day_of(each.inspected_at) <= (last or date.max)]


def photos_in_log(case: Case, first: date | None, last: date | None) -> list[tuple[int, Document]]:
    """Each with its entry's key. Refuses more than one PDF holds."""
    found = [(entry.pk, photo) for entry in _entries_of(case, first, last) for photo in _photos_of(entry)]
    if len(found) > MOST_PHOTOS_PRINTED:
        raise Refused(
            f"That period has {len(found)} photos, and one PDF holds {MOST_PHOTOS_PRINTED}. "
            "Choose a shorter period, or leave the photos out."
        )
    return found


def inspection_log(site: Site, *, first: date | None, last: date | None, with_photos: bool) -> Text:
    def within(day: date) -> bool:
        return (first or date.min) <= day <= (last or date.max)

    if with_photos:
        photos_in_log(site.case, first, last)
    entries = _entries_of(site.case, first, last)
    rain = [
        [date_and_time(each.ended_at), str(each.inches), "Yes" if each.ran_off else "No", each.gauge]
        for day, each in sorted(site.rainfalls.items())
        if within(day) and each.inches and any(day in span for span in site.spans)
    ]
    return say(
        "inspection_log",
        period=f"{long_date(first) if first else 'the start'} through {long_date(min(last or date.max, site.today))}",
        elsewhere=not site.logs_here,
        rain=rain and [["Rain ended", "Inches", "Runoff", "Gauge"], *rain],
        missed=[item(miss_text(site, each)) for each in site.not_made if within(day_of(each.due_at))],
        entries=[block for entry in entries for block in _entry_blocks(entry, with_photos)],
    )


def _entry_blocks(entry: Inspection, with_photos: bool) -> list[Block]:
    heading = f"{entry.title}, {long_date(entry.inspected_at)}"
    if entry.days_late:
        heading += f" (entered {entry.days_late} days late)"
    blocks: list[Block] = [{"type": "facts", "heading": heading, "rows": inspection_facts(entry)}]
    if entry.is_struck:
        blocks.append({"type": "callout", "text": f"Struck {long_date(entry.strike.struck_on)}: {entry.strike.reason}"})
    repairs = [[str(repair), repair_outcome(repair)] for repair in entry.repairs.all() if not entry.is_struck]
    for table in (findings_table(entry), repairs and [["Repair", "Outcome"], *repairs]):
        if table:
            blocks.append({"type": "table", "columns": table[0], "rows": table[1:]})
    return blocks + (_pictures(_photos_of(entry)) if with_photos else [])


def _photos_of(entry: Inspection) -> list[Document]:
    return [*entry.photos.all(), *(photo for repair in entry.repairs.all() for photo in repair.photos.all())]


def _pictures(taken: Sequence[Document]) -> list[Block]:
    return [{**photos.block(photo, caption=photo.name), "size": "half"} for photo in taken]
