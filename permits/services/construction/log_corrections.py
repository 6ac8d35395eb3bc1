"""Correcting the inspection log, its repairs and the rain."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django.utils.text import Truncator

from accounts.refusals import Refused, ask_once, require_text
from cases import outbox
from cases.access import FIELD
from cases.changes import one_change
from cases.clock import day_of
from cases.corrections import Change, change_fields, require_reason
from cases.formatting import date_and_time, long_date
from cases.law import law
from cases.models import Case, Letter
from permits import unlikely_entries
from permits.construction.record import cases_under_permit, site_of, sites
from permits.construction.schedule import repair_due
from permits.letters.construction import about, say
from permits.models.construction import Condition, Inspection, LogPlace, Rainfall, Repair
from permits.models.construction.log import Excuse
from permits.services.construction import log, rainfall
from permits.services.construction import repairs as site_repairs
from permits.services.construction.guards import inspectors_of
from permits.services.correcting import Fixing

_ENTRY = {
    "inspected_at": "Inspected",
    "finished_at": "Finished",
    "inspector": "Inspector",
    "credential": "License or certificate",
    "weather": "Weather",
    "phase": "Stage of the work",
    "notes": "Notes",
}
_RAIN = {"ended_at": "Rain ended", "inches": "Inches", "ran_off": "Ran off", "note": "Note"}


def inspection(row: Inspection, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        if row.is_struck:
            raise Refused("This entry has been struck.")
        at, repairs = _unless_same(values["inspected_at"], row.inspected_at), list(row.repairs.all())
        values = {
            **values,
            "inspected_at": at,
            "finished_at": row.finished_at and row.finished_at + (at - row.inspected_at),
        }
        log.check_entry(row.case, log.Entry(findings={}, qualification=row.qualification, **values), by.now)
        if values["inspector"] != row.inspector and not row.by_village and site_of(row.case, by.now).owes_log:
            log.require_independent(row.case, values["inspector"])
        if any(each.done_at and each.done_at < at for each in repairs):
            raise Refused("A repair that it called for was done before then. Correct that first.", field="day")
        for each in repairs:
            if not row.by_village and each.due_at == repair_due(row.inspected_at):
                each.due_at = repair_due(at)
                each.save()
        what = f"the {row.title.lower() if not row.by_village else row.title} of {long_date(row.inspected_at)}"
        by.record(row.case, what, change_fields(row, values, _ENTRY), told=[row.report])


def strike_inspection(row: Inspection, by: Fixing) -> None:
    log.strike(row, reason=by.reason, actor=by.actor, now=by.now)


def repair(row: Repair, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        require_text(values["needed"], "Say what and where.", field="needed")
        due_at = _unless_same(values["due_at"], row.due_at)
        if due_at != row.due_at:
            if due_at < (least := repair_due(row.inspection.inspected_at)).replace(second=0, microsecond=0):
                raise Refused(f"The ordinance allows until {date_and_time(least)}", field="day")
            ask_once(
                unlikely_entries.far_off("The repair's last day", day_of(due_at), by.today, unlikely_entries.MONTH),
                confirmed=by.confirmed,
            )
        changes = change_fields(row, {**values, "due_at": due_at}, {"needed": "Repair needed", "due_at": "Due"})
        _refind(row, note=row.needed)
        by.record(row.case, f"a repair ({row.practice.lower()})", changes, told=_told_of(row))


def strike_repair(row: Repair, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        _refind(row, condition=Condition.GOOD.value, note="")
        by.strike(row.case, "a repair", str(row), told=_told_of(row), effect="This repair is not needed.")
        row.delete()


def repair_done(row: Repair, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        require_text(values["done_note"], "Say what was done.", field="done_note")
        done_at = site_repairs.true_time_done(row, _unless_same(values["done_at"], _done_at(row)), by.now)
        changes = change_fields(row, {**values, "done_at": done_at}, {"done_at": "Done", "done_note": "What was done"})
        by.record(row.case, f"a finished repair ({row.practice.lower()})", changes)


def strike_repair_done(row: Repair, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        was = f"{date_and_time(_done_at(row))}: {row.done_note}"
        row.done_at, row.done_note = None, ""
        row.save()
        row.photos.clear()
        by.strike(row.case, f"a finished repair ({row.practice.lower()})", was, effect="The repair is still needed.")


def strike_excuse(row: Excuse, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        by.strike(row.case, f"the excuse for the inspection due {long_date(row.due_on)}", row.reason)
        row.delete()


def strike_log_place(row: LogPlace, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        by.strike(row.case, "where the log is kept", f"{row.get_place_display()}, from {long_date(row.since)}")
        row.delete()


def rain(row: Rainfall, values: Mapping[str, Any], by: Fixing) -> None:
    ended_at = _unless_same(values["ended_at"], row.ended_at)
    inches = rainfall.check_reading(row.case, ended_at, values["inches"], by.confirmed, by.now, corrects=row)
    values = {**values, "ended_at": ended_at, "inches": inches}
    if not row.case:
        _supersede(row, values, by)
        return
    with by.locking(row, row.case, FIELD) as row:
        assert row.case
        was, called = row.day, _calls_for_inspection(row.case, row.day, by)
        row.day = day_of(ended_at)
        by.record(row.case, f"the site's rain of {long_date(was)}", change_fields(row, values, _RAIN))
        _tell(row.case, {was, row.day}, called, by)


def strike_rain(row: Rainfall, by: Fixing) -> None:
    if not row.case:
        _supersede(row, {"ended_at": row.ended_at, "inches": Decimal("0.00"), "ran_off": row.ran_off, "note": ""}, by)
        return
    with by.locking(row, case := row.case, FIELD) as row:
        called = _calls_for_inspection(case, row.day, by)
        by.strike(case, f"the site's rain of {long_date(row.day)}", f"{row.inches} inches")
        row.delete()
        _tell(case, {row.day}, called, by)


def _supersede(row: Rainfall, values: Mapping[str, Any], by: Fixing) -> None:
    """The village's rain has no timeline of its own, so the wrong reading stays, under a new one that says why."""
    FIELD.require(by.actor)
    require_reason(by.reason)
    if all(values[name] == getattr(row, name) for name in _RAIN):
        raise Refused("Nothing has changed. Enter what it should be.")
    with one_change():
        if row != Rainfall.objects.filter(case=None, day=row.day).last():
            raise Refused("A later reading has replaced this one. Correct that instead.")
        active = [site for site in sites(cases_under_permit(), by.now) if site.rainfalls.get(row.day) == row]
        called = {site.case: site.schedule.calls_for_inspection(row) for site in active if site.is_active(row.day)}
        note = Truncator(f"Corrected from {row.inches} inches: {by.reason} {values['note']}".strip()).chars(200)
        acting: dict[str, Any] = {"note": note, "confirmed": True, "actor": by.actor, "now": by.now}
        if day_of(values["ended_at"]) != row.day:
            rainfall.record_for_village(ended_at=row.ended_at, inches=Decimal(0), **acting)
        rainfall.record_for_village(**{**values, **acting})
        change = Change("Rain", _rain_text(vars(row)), _rain_text(values))
        for case, was_called in called.items():
            by.record(case, f"the {law().government}'s rain of {long_date(row.day)}", [change])
            _tell(case, {row.day}, was_called, by)


def _rain_text(values: Mapping[str, Any]) -> str:
    runoff = "" if values["ran_off"] else " with no runoff"
    return f"{values['inches']} inches{runoff}, ended {date_and_time(values['ended_at'])}"


def _calls_for_inspection(case: Case, day: date, by: Fixing) -> bool:
    site = site_of(case, by.now)
    return day in site.rainfalls and site.schedule.calls_for_inspection(site.rainfalls[day])


def _tell(case: Case, days: set[date], was_called: bool, by: Fixing) -> None:
    """Whoever was asked to inspect hears that they need not."""
    site = site_of(case, by.now)
    for day in days - site.rainfalls.keys():
        outbox.take_back(rainfall.mail_key(case, day))
    called = [rainfall.tell(site, site.rainfalls[day], by.actor) for day in days & site.rainfalls.keys()]
    if was_called and not any(called):
        news = f"The rain of {long_date(min(days))} was entered wrongly, and calls for no inspection"
        text = say("site_news", **about(case), news=news, detail=by.reason)
        outbox.tell(inspectors_of(case), text, case=case, now=by.now, for_staff=False)


def _unless_same(typed: datetime, kept: datetime) -> datetime:
    """A form shows no seconds, so losing them is no change."""
    return kept if typed.replace(second=0, microsecond=0) == kept.replace(second=0, microsecond=0) else typed


def _done_at(row: Repair) -> datetime:
    if not row.done_at:
        raise Refused("This repair is not on record as done.")
    return row.done_at


def _refind(row: Repair, **changes: str) -> None:
    entry = row.inspection
    entry.findings = [{**each, **changes} if each["title"] == row.practice else each for each in entry.findings]
    entry.save()
    outbox.take_back(site_repairs.overdue_key(row))


def _told_of(row: Repair) -> list[Letter | None]:
    return [row.inspection.report, *Letter.objects.about(row)]
