"""Correcting a practice's record, its inspections and notices, and special charges."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from accounts.refusals import Refused, ask_once, require_text
from cases.access import CLERK, DESK, FIELD
from cases.corrections import Change, change_fields
from cases.formatting import dollars, long_date
from cases.models import Letter
from cases.timeline import true_date
from permits import unlikely_entries
from permits.models.bmps import (
    Practice,
    Responsibility,
    SpecialCharge,
    SpecialChargeStep,
    UpkeepEntry,
    UpkeepNotice,
    VillageWork,
)
from permits.services.bmps import inventory, special_charges, upkeep
from permits.services.correcting import Fixing

Kind = UpkeepEntry.Kind
_INSPECTED = (Kind.PASSED, Kind.FAILED)


def practice(row: Practice, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, DESK) as row:
        known_as = (row.name, row.kind, row.location)
        doubt = inventory.doubts_about(row, values)
        changes = change_fields(row, values, inventory.DETAILS)
        inventory.check_details(row)
        ask_once(*doubt, confirmed=by.confirmed)
        told = [each.letter for each in row.notices.open()] if known_as != (row.name, row.kind, row.location) else []
        by.record(row.case, f"the details of {row}", changes, told=told)


def strike_practice(row: Practice, by: Fixing) -> None:
    with by.locking(row, row.case, DESK) as row:
        told = Letter.objects.about(row.responsible) if row.responsible else []
        by.strike(row.case, "a practice", str(row), told=told)
        inventory.remove(row, reason="It was entered by mistake.", actor=by.actor, now=by.now)


def strike_removal(row: Practice, by: Fixing) -> None:
    with by.locking(row, row.case, DESK) as row:
        if row.state != Practice.State.REMOVED:
            raise Refused(f"{row.name} is not on record as removed.")
        row.restore()
        if row.responsible:
            row.put_in_service(_next_inspection(row, by.today))
        row.save()
        by.strike(row.case, f"the removal of {row}", "Removed")


def responsible(row: Responsibility, values: Mapping[str, Any], by: Fixing) -> None:
    """A letter that went to a wrong name or address is written again, to the right one."""
    with by.locking(row, row.practice.case, DESK) as row:
        true_date(values["started_on"], by.now, field="started_on")
        if not row.party_id:
            require_text(values["name"], "Say who is responsible.", field="name")
            require_text(values["address"], "Enter the address that notices go to.", field="address")
        reader, since, told = (row.name, row.address), row.started_on, list(Letter.objects.about(row))
        labels = {"name": "Name", "address": "Address", "phone": "Phone", "started_on": "Responsible from"}
        changes, moved = change_fields(row, values, labels), reader != (row.name, row.address)
        what, misdated = f"who maintains {row.practice}", since != row.started_on and not moved
        by.record(row.practice.case, what, changes, told=told if misdated else [], shared=bool(row.party_id))
        if moved and told and row.practice.in_service and row == row.practice.responsible:
            inventory.tell(row.practice, row, by.actor, by.now)


def strike_responsible(row: Responsibility, by: Fixing) -> None:
    with by.locking(row, row.practice.case, DESK) as row:
        pond = row.practice
        if not (other := pond.responsibilities.exclude(pk=row.pk).last()):
            raise Refused("Someone must be responsible for it. Record who that is first.")
        if pond.notices.filter(sent_to=row).exists():
            raise Refused(
                "A notice to maintain it went to them, so they stay on its record. Record who is responsible now."
            )
        was, told = f"{row.name}, from {long_date(row.started_on)}", Letter.objects.about(row)
        effect = "" if pond.responsible != row else f"{row.name} is not responsible for it."
        by.strike(pond.case, f"who maintains {pond}", was, told=told, effect=effect, shared=bool(row.party_id))
        pond.history.filter(responsible=row).update(responsible=other)
        row.delete()


def entry(row: UpkeepEntry, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.practice.case, FIELD) as row:
        on, was_on, changes = true_date(values["happened_on"], by.now, field="happened_on"), row.happened_on, []
        if row.kind in (*_INSPECTED, Kind.VILLAGE_WORK):
            require_text(values["note"], "Say what was found or done.", field="note")
        doubt = [unlikely_entries.long_ago("Its date", on, by.today, unlikely_entries.YEAR) if on != was_on else ""]
        if row.kind == Kind.VILLAGE_WORK:
            if row.notice and on != was_on:
                upkeep.require_default(row.notice, on)
            if values["cents"] != row.work.cents:
                _require_uncharged(row.work)
                upkeep.check_cost(values["cents"])
                doubt.append(unlikely_entries.large_sum(values["cents"]))
            changes = change_fields(row.work, values, {"cents": "Cost"})
        elif row.notice and row.kind != Kind.FAILED:
            true_date(on, by.now, field="happened_on", not_before=row.notice.issued_on)
        ask_once(*doubt, confirmed=by.confirmed)
        changes += change_fields(row, values, {"happened_on": "Date", "person": "By", "note": "Note"})
        if row.kind in _INSPECTED and on != was_on:
            _reschedule(row.practice, was_on, by.today)
        told = [row.notice.letter] if row.notice and row.kind == Kind.FAILED else [row.letter]
        by.record(row.practice.case, _called(row), changes, told=told, shared=bool(row.responsible.on_case))


def strike_entry(row: UpkeepEntry, by: Fixing) -> None:
    """A notice that it caused is withdrawn, and one that it answered or closed is open again."""
    with by.locking(row, row.practice.case, FIELD) as row:
        pond, notice = row.practice, row.notice
        if row.kind in (Kind.NOTICE, Kind.REFUSED):
            raise Refused("Correct or withdraw the notice instead.")
        if notice and row.kind in (Kind.REPORT, Kind.REPAIRED) and not notice.is_open:
            raise Refused("The notice has been closed since. If that is wrong too, correct it first.")
        if row.kind == Kind.VILLAGE_WORK:
            _require_uncharged(row.work)
            row.work.delete()
        was = f"{long_date(row.happened_on)}. {row.note}".strip()
        effect = "Our notice is open again." if row.kind in (Kind.ACCEPTED, Kind.WITHDRAWN) else ""
        by.strike(pond.case, _called(row), was, told=[row.letter], effect=effect, shared=bool(row.responsible.on_case))
        row.delete()
        if row.kind in _INSPECTED:
            _reschedule(pond, row.happened_on, by.today)
            if notice and notice.is_open:
                upkeep.close(notice, accepted=False, note=by.reason, actor=by.actor, now=by.now)
        elif notice:
            _as_its_entries_leave_it(notice)


def notice(row: UpkeepNotice, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        if not row.is_open:
            raise Refused(f"This notice is closed: {row.get_state_display().lower()}.")
        if not values["needs_report"]:
            require_text(values["repairs"], "Say what work is needed, or require a report.", field="repairs")
        if values["due_on"] != row.due_on:
            ask_once(upkeep.doubt_about_time(values["due_on"], by.today), confirmed=by.confirmed)
        labels = {"repairs": "Work to be done", "needs_report": "Report required", "due_on": "Due"}
        changes, shared = change_fields(row, values, labels), bool(row.sent_to.on_case)
        by.record(row.case, f"the notice to maintain {row.practice}", changes, told=[row.letter], shared=shared)


def charge(row: SpecialCharge, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, DESK) as row:
        if (step := row.last_step) and step.outcome != SpecialChargeStep.Outcome.ON_TAX_ROLL:
            raise Refused(f"Special charge {row.number} is {step.get_outcome_display().lower()}, so it cannot change.")
        cents, pay_by = values["cents"], values["pay_by"]
        if cents != row.cents and not row.work.exists():
            raise Refused(
                "This amount is the cost of emergency work. Correct that cost, on its violation.", field="cents"
            )
        shares = special_charges.shares_of(cents, values["what_for"], values["tax_keys"])
        if pay_by != row.pay_by:
            special_charges.check_pay_by(pay_by, by.today)
        added = [key for key, _ in shares if key not in dict(row.shares)]
        large = unlikely_entries.large_sum(cents) if cents != row.cents else ""
        ask_once(large, *special_charges.doubts_about(row.case, added, pay_by, by.today), confirmed=by.confirmed)
        were, row.shares = _shares_text(row.shares), shares
        changes = change_fields(row, values, {"cents": "Amount", "what_for": "What it is for", "pay_by": "Pay by"})
        if were != _shares_text(shares):
            row.save()
            changes.append(Change("Parcels", were, _shares_text(shares)))
        row.work.update(cents=cents)
        by.record(row.case, f"special charge {row.number}", changes, told=[row.statement])


def strike_charge(row: SpecialCharge, by: Fixing) -> None:
    special_charges.record_outcome(
        row, outcome=SpecialChargeStep.Outcome.CANCELED, note=by.reason, actor=by.actor, now=by.now
    )


def outcome(row: SpecialChargeStep, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.charge.case, CLERK) as row:
        true_date(values["happened_on"], by.now, field="happened_on", not_before=row.charge.prepared_on)
        changes = change_fields(row, values, {"happened_on": "Date", "note": "Note"})
        by.record(row.charge.case, f"what became of special charge {row.charge.number}", changes)


def strike_outcome(row: SpecialChargeStep, by: Fixing) -> None:
    with by.locking(row, row.charge.case, CLERK) as row:
        found = row.charge
        if row.outcome == SpecialChargeStep.Outcome.CANCELED:
            raise Refused("Its readers were told not to collect it. Prepare a new charge instead.")
        was = f"{row.get_outcome_display()}, {long_date(row.happened_on)}"
        by.strike(found.case, f"what became of special charge {found.number}", was)
        row.delete()
        if found.statement.canceled and not found.steps.exists():
            special_charges.write_again(found, actor=by.actor, now=by.now)


def _called(row: UpkeepEntry) -> str:
    return f"the record of {row.practice} ({row.get_kind_display()})"


def _shares_text(shares: Sequence[Sequence[Any]]) -> str:
    return "; ".join(f"{key}: {dollars(cents)}" for key, cents in shares)


def _require_uncharged(work: VillageWork) -> None:
    if work.charge and not work.charge.is_canceled:
        raise Refused(f"It has been charged. Correct or cancel special charge {work.charge.number}.")


def _next_inspection(pond: Practice, today: date) -> date:
    last = pond.history.filter(kind__in=_INSPECTED).last()
    return inventory.months_after(last.happened_on, pond.inspect_every_months) if last else today


def _reschedule(pond: Practice, was_on: date, today: date) -> None:
    """Unless the next inspection was counted from something else."""
    if pond.next_inspection_on == inventory.months_after(was_on, pond.inspect_every_months):
        pond.next_inspection_on = _next_inspection(pond, today)
        pond.save()


def _as_its_entries_leave_it(row: UpkeepNotice) -> None:
    kinds = [each.kind for each in row.entries.exclude(kind__in=[Kind.REPORT, Kind.FAILED]).order_by("pk")]
    if kinds[-1] not in (Kind.NOTICE, Kind.REFUSED, Kind.REPAIRED) or row.state == UpkeepNotice.State.WAITING:
        return
    if not row.practice.in_service:
        raise Refused(f"{row.practice.name} has been removed, so its notice cannot be open again.")
    row.reopen()
    if kinds[-1] == Kind.REPAIRED:
        row.answer()
    row.save()
