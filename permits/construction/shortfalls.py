"""Where a site has fallen short of its permit. These are suggestions: only staff can find a violation."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from cases.clock import day_of
from cases.formatting import count, date_and_time, listed, long_date
from cases.law import law
from cases.models import Document
from ordinance.inspections import Owed
from permits.construction.record import Site
from permits.construction.schedule import miss_of
from permits.models.construction import Inspection


@dataclass(frozen=True)
class Shortfall:
    key: str  # The same on every day, so that one already taken up or dismissed can be known again.
    section: str
    on: date
    text: str
    ongoing: bool  # Nothing has been done about it since.
    inspection: Inspection | None = None

    @property
    def photos(self) -> Iterable[Document]:
        return self.inspection.photos.all() if self.inspection else []


def shortfalls(site: Site) -> list[Shortfall]:
    kinds = (begun_without_notice, missed_inspections, overdue_repairs, failed_village_inspections, overdue_duties)
    return sorted((each for kind in kinds for each in kind(site)), key=lambda each: each.on)


def owed_text(owed: Owed) -> str:
    if not owed.rain:
        return f"The weekly inspection due {long_date(owed.due_at)}"
    rain = f"{owed.rain.inches} inches of rain on {long_date(owed.rain.ended_at)}"
    return f"The inspection due {date_and_time(owed.due_at)}, after {rain},"


def due_text(owed: Owed) -> str:
    if owed.rain:
        return f"After {owed.rain.inches} inches of rain, an inspection is due by {date_and_time(owed.due_at)}"
    return f"The next weekly inspection is due by {long_date(owed.due_at)}."


def miss_text(site: Site, owed: Owed) -> str:
    text = f"{owed_text(owed)} is not in the log."
    if excuse := site.excuses.get(miss_of(owed)):
        text += f" The office excused it on {long_date(excuse.excused_on)}: {excuse.reason}"
    return text


def owed_key(site: Site, owed: Owed) -> str:
    return f"{'rain' if owed.rain else 'weekly'}:{site.case.pk}:{day_of(owed.due_at)}"


def missed_inspections(site: Site) -> list[Shortfall]:
    """Those that no later inspection has made up for."""
    section = law().cite("routine_inspection")
    return [
        Shortfall(owed_key(site, each), section, day_of(each.due_at), f"{owed_text(each)} is not in the log.", True)
        for each in site.behind
    ]


def overdue_repairs(site: Site) -> list[Shortfall]:
    return [
        Shortfall(
            f"repair:{repair.pk}",
            law().cite("site_repair"),
            day_of(repair.due_at),
            f"A repair due {date_and_time(repair.due_at)} is not recorded as done. {repair}",
            True,
            repair.inspection,
        )
        for repair in site.open_repairs
        if repair.is_overdue(site.now)
    ]


def begun_without_notice(site: Site) -> list[Shortfall]:
    """With no notice, or with too little."""
    found = []
    for work in site.works:
        if work.lacks_notice and work.start_on <= site.today:
            notice = "with no notice to the office"
            if work.notified_on and work.earliest_on:
                notice = f"but notice on {long_date(work.notified_on)} allowed it from {long_date(work.earliest_on)}"
            text = f"Work under permit {work.permit.number} began {long_date(work.start_on)}, {notice}."
            found.append(Shortfall(f"start:{work.pk}", law().cite("start_without_notice"), work.start_on, text, False))
    return found


def failed_village_inspections(site: Site) -> list[Shortfall]:
    found = []
    for entry in site.entries:
        if entry.by_village and (repairs := list(entry.repairs.all())):
            needed = f"{count(len(repairs), 'repair')} needed: {listed(each.practice.lower() for each in repairs)}"
            text = f"The {law().government}'s inspection on {long_date(entry.inspected_at)} found {needed}."
            ongoing = not all(each.done_at for each in repairs)
            section, on = law().cite("site_repair"), day_of(entry.inspected_at)
            found.append(Shortfall(f"inspection:{entry.pk}", section, on, text, ongoing, entry))
    return found


def overdue_duties(site: Site) -> list[Shortfall]:
    return [
        Shortfall(f"duty:{duty.pk}", duty.entry.section, duty.due_on, f"Due {long_date(duty.due_on)}: {duty}.", True)
        for duty in site.duties
        if duty.due_on and duty.is_overdue(site.today)
    ]
