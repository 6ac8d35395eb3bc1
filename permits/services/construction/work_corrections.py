"""Correcting the start and end of work, the notices between, and the dated duties."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from accounts.refusals import Refused, ask_once, require_text
from cases import outbox
from cases.access import FIELD, REVIEWER
from cases.calendar import office_calendar
from cases.corrections import change_fields
from cases.formatting import long_date
from cases.law import law
from cases.letters import issuing
from cases.models import Event, Letter
from cases.timeline import true_date
from ordinance.site_duties import REMOVAL, duty_due, earliest_start
from permits import unlikely_entries
from permits.construction.record import span_of
from permits.models import Permit
from permits.models.construction import Duty, SiteNotice, Work
from permits.models.construction.work import NoticePoint
from permits.services.construction import notices, stabilization
from permits.services.construction import start as site_start
from permits.services.construction.notices import MEETING, WAIVER
from permits.services.correcting import Fixing


def start(work: Work, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        permit, start_on, notified_on = work.permit, values["start_on"], values["notified_on"]
        site_start.require_in_force_on(permit, start_on)
        if start_on > (ended := span_of(work).last):
            raise Refused(
                f"The site was stabilized on {long_date(ended)}, so work began before that.", field="start_on"
            )
        if notified_on != work.notified_on:
            work.earliest_on = None
            if notified_on:
                true_date(notified_on, by.now, field="notified_on", not_before=permit.approved_on)
                work.earliest_on = earliest_start(notified_on, office_calendar(notified_on), law())
        if not notified_on:
            true_date(start_on, by.now, field="start_on")
        moved = abs((start_on - work.start_on).days)
        doubt = (
            f"This moves the start by {moved:,} days. Inspections are owed from it."
            if moved > unlikely_entries.MONTH
            else ""
        )
        ask_once(doubt, confirmed=by.confirmed)
        changes = change_fields(work, values, {"start_on": "Start of work", "notified_on": "Notice given"})
        by.record(permit.case, f"the start of work under permit {permit.number}", changes)


def strike_start(work: Work, by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        permit = work.permit
        if work.stabilized_on or permit.stretches.count() > 1:
            raise Refused("The site has since been found stabilized. If that is wrong too, correct it first.")
        by.strike(permit.case, f"the start of work under permit {permit.number}", long_date(work.start_on))
        work.delete()


def stabilized(work: Work, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        permit, on = work.permit, values["stabilized_on"]
        _require_stabilized(work)
        true_date(on, by.now, field="stabilized_on", not_before=work.start_on)
        if (later := permit.stretches.filter(pk__gt=work.pk).first()) and on > later.start_on:
            raise Refused(f"Work resumed on {long_date(later.start_on)}, before that date.", field="stabilized_on")
        changes = change_fields(work, values, {"stabilized_on": "Found stabilized"})
        told = [] if later else [permit.letters_of("stabilized").last()]
        by.record(permit.case, f"when the site was stabilized under permit {permit.number}", changes, told=told)


def strike_stabilized(work: Work, by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        permit = _latest(work)
        on = _require_stabilized(work)
        work.stabilized_on = None
        work.save()
        permit.site_duties.filter(kind=REMOVAL, where="", done_on=None).delete()
        by.strike(
            permit.case,
            f"the finding that the site is stabilized under permit {permit.number}",
            long_date(on),
            told=[permit.letters_of("stabilized").last()],
            effect="Inspections go on. Keep the temporary practices in place, or put them back.",
        )


def strike_resumed(work: Work, by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        permit = _latest(work)
        if work.stabilized_on:
            raise Refused("The site has since been found stabilized again.")
        ended = permit.site_duties.filter(kind=REMOVAL, done_on=work.start_on, done_note=stabilization.NOT_STABILIZED)
        ended.update(done_on=None, done_note="")
        by.strike(
            permit.case,
            f"the finding that the site is no longer stabilized under permit {permit.number}",
            long_date(work.start_on),
            told=[permit.letters_of("not_stabilized").last()],
            effect="No weekly or rain inspections are owed.",
        )
        work.delete()


def strike_required_log(work: Work, by: Fixing) -> None:
    with by.locking(work, work.permit.case, FIELD) as work:
        if not work.log_from:
            raise Refused("The office did not require this log. The ordinance does.")
        case, since = work.permit.case, work.log_from
        Work.objects.filter(permit__case=case, log_from=since).update(log_required=False, log_from=None)
        told = [case.letters.filter(kind="log_required").last()]
        by.strike(case, "the requirement to keep a log", f"From {long_date(since)}", told=told)


def notice(row: SiteNotice, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        told = true_date(values["notified_on"], by.now, field="notified_on", not_before=row.permit.approved_on)
        require_text(values["what"], "Say what and where.", field="what")
        late = notices.is_late(row.permit, row.kind, row.point, values["happens_on"], told)
        labels = {"what": "What", "happens_on": "Date", "notified_on": "Date the office was told", "late": "Late"}
        changes = change_fields(row, {**values, "late": late}, labels)
        by.record(row.case, f"a notice ({row.get_kind_display().lower()})", changes, told=Letter.objects.about(row))


def strike_notice(row: SiteNotice, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        was = f"{long_date(row.happens_on)}: {row.what}"
        by.strike(row.case, f"a notice ({row.get_kind_display().lower()})", was, told=Letter.objects.about(row))
        row.delete()


def point(row: NoticePoint, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.permit.case, FIELD) as row:
        notices.check_lead(values["working_days"])
        require_text(values["step"], "Name the step.", field="step")
        changes = change_fields(row, values, {"step": "Step", "working_days": "Working days of notice"})
        told = [row.permit.letters_of("notice_points").last()]
        by.record(row.permit.case, "a step that needs notice", changes, told=told)


def strike_point(row: NoticePoint, by: Fixing) -> None:
    with by.locking(row, row.permit.case, FIELD) as row:
        if row.notices.exists():
            raise Refused("The holder has already given notice of this step.")
        told = [row.permit.letters_of("notice_points").last()]
        by.strike(row.permit.case, "a step that needs notice", row.step, told=told)
        row.delete()


def duty(row: Duty, values: Mapping[str, Any], by: Fixing) -> None:
    """A date that the ordinance gave follows its start. One that staff set stays."""
    with by.locking(row, row.case, FIELD) as row:
        began_on = true_date(values["began_on"], by.now, field="began_on", not_before=row.permit.issued_on)
        if values["done_on"]:
            true_date(values["done_on"], by.now, field="done_on", not_before=began_on)
        follows = row.due_on == duty_due(row.kind, row.began_on, law())
        values = {**values, "due_on": duty_due(row.kind, began_on, law()) if follows else row.due_on}
        labels = {
            "where": "Where",
            "began_on": "Began",
            "due_on": "Due",
            "done_on": "Done",
            "done_note": "What was done",
        }
        changes = change_fields(row, values, labels)
        outbox.take_back(stabilization.reminder_key(row))
        told = Letter.objects.about(row) if any(each.label in ("Where", "Due") for each in changes) else []
        by.record(row.case, f"a dated duty ({row.entry.title.lower()})", changes, told=told)


def strike_duty(row: Duty, by: Fixing) -> None:
    with by.locking(row, row.case, FIELD) as row:
        outbox.take_back(stabilization.reminder_key(row))
        by.strike(row.case, "a dated duty", f"{row}, from {long_date(row.began_on)}", told=Letter.objects.about(row))
        row.delete()


def _require_stabilized(work: Work) -> date:
    if not work.stabilized_on:
        raise Refused("The site is not on record as stabilized.")
    return work.stabilized_on


def _latest(work: Work) -> Permit:
    if not work.permit.is_open:
        raise Refused(f"Permit {work.permit.number} has ended. If that was a mistake too, correct it first.")
    if work != work.permit.stretches.last():
        raise Refused("Work has resumed since. If that is wrong too, correct it first.")
    return work.permit


def strike_oversight(event: Event, by: Fixing) -> None:
    """A meeting or a waiver. With other details, it is then recorded again."""
    with by.locking(event, event.case, REVIEWER if event.kind == WAIVER else FIELD) as event:
        if event.struck_on or event.kind not in (MEETING, WAIVER):
            raise Refused("This has already been corrected.")
        letter, effect = event.letter, ""
        # Nothing can be waived after the whole, so a waiver in whole is its permit's last.
        if (
            letter
            and (permit := letter.subject(Permit))
            and permit.engineer_waived
            and letter == permit.letters_of(letter.kind).last()
        ):
            effect, permit.engineer_waived = "The project engineer is required.", False
            permit.save()
        what = "a waiver of the project engineer" if event.kind == WAIVER else "a preconstruction meeting"
        by.strike(event.case, what, long_date(event.happened_on), told=[letter], effect=effect)
        event.strike(by.today)
        if letter:
            issuing.take_out(letter, by.now)
