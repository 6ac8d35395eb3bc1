"""The dated duties of 195-9C, and the finding that ends a site's inspections."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases import outbox
from cases.access import FIELD
from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Document, Letter
from cases.timeline import record, true_date
from ordinance.law import figure_text
from ordinance.site_duties import CROPLAND, REMOVAL, duty_due, duty_text
from permits import unlikely_entries
from permits.construction.record import span_of
from permits.letters.construction import say
from permits.models import Permit
from permits.models.construction import Duty, SiteNotice, Work
from permits.services.construction.guards import HOLDER_OR_FIELD, under_permit

NOT_STABILIZED = "Approval withdrawn: the site is no longer stabilized."


def start_duty(
    permit: Permit,
    kind: str,
    *,
    where: str = "",
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Duty:
    with under_permit(permit, actor=actor, now=now, needs=HOLDER_OR_FIELD) as permit:
        if kind not in law().lists["site_duties"] or kind == REMOVAL:
            raise Refused("Choose what has happened.", field="kind")
        on = true_date(permit.issued_on if kind == CROPLAND else on, now, not_before=permit.issued_on)
        running = permit.site_duties.filter(kind=kind, where__iexact=where, done_on=None).first()
        ask_once(
            f"“{running}” is already on the list, from {long_date(running.began_on)}." if running else "",
            ""
            if kind == CROPLAND
            else unlikely_entries.long_ago("Its date", on, day_of(now), unlikely_entries.HALF_YEAR),
            confirmed=confirmed,
        )
        duty = permit.site_duties.create(kind=kind, where=where, began_on=on, due_on=duty_due(kind, on, law()))
        summary = f"{duty}{f', by {long_date(duty.due_on)}' if duty.due_on else ''}"
        record(permit.case, "duty_started", summary, actor=actor, now=now, on=on, shared=True)
        return duty


def date_duty(duty: Duty, *, due_on: date, reason: str, confirmed: bool = False, actor: User, now: datetime) -> Letter:
    """For the first freeze, a date for removal, or days that rain took from an idle site."""
    with under_permit(duty.permit, actor=actor, now=now, needs=FIELD) as permit:
        duty = _open(duty)
        require_text(reason, "Give the reason.", field="reason")
        if due_on < duty.began_on:
            raise Refused(f"The date cannot be before {long_date(duty.began_on)}.", field="due_on")
        today = day_of(now)
        ask_once(
            unlikely_entries.past("The due date", due_on, today),
            unlikely_entries.far_off("The due date", due_on, today, unlikely_entries.YEAR),
            confirmed=confirmed,
        )
        duty.due_on = due_on
        duty.save()
        summary = f"{duty}, by {long_date(due_on)}"
        record(permit.case, "duty_dated", summary, detail=reason, actor=actor, now=now, shared=True)
        outbox.take_back(reminder_key(duty))
        rule = f"{duty_text(duty.kind, law())} ({duty.entry.section})"
        text = say("duty_dated", duty=str(duty), title=duty.entry.title, due_on=due_on, reason=reason, rule=rule)
        return issue(permit.case, text, about=[permit, duty], actor=actor, now=now)


def finish_duty(
    duty: Duty, *, note: str, on: date | None = None, documents: Sequence[Document] = (), actor: User, now: datetime
) -> None:
    with under_permit(duty.permit, actor=actor, now=now, needs=HOLDER_OR_FIELD) as permit:
        duty = _open(duty)
        require_text(note, "Say what was done, or why it is no longer needed.", field="note")
        duty.done_on, duty.done_note = true_date(on, now, not_before=duty.began_on), note
        duty.save()
        summary = f"Done{' late' if duty.due_on and duty.done_on > duty.due_on else ''}. {duty}"
        record(
            permit.case, "duty_done", summary, detail=note, documents=documents, actor=actor, now=now, on=duty.done_on,
            shared=True,
        )  # fmt: skip
        outbox.take_back(reminder_key(duty))


def find_stabilized(
    permit: Permit,
    *,
    cover_percent: Decimal | None,
    other_surfacing: bool = False,
    approve_removal: bool = True,
    confirmed: bool = False,
    note: str = "",
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Letter:
    with under_permit(permit, actor=actor, now=now, needs=FIELD) as permit:
        if not (work := permit.stretches.last()):
            raise Refused("Record the start of work first.")
        if work.stabilized_on:
            raise Refused(f"The site was found stabilized on {long_date(work.stabilized_on)}.")
        needed = law().figures["stabilized_cover"]
        if cover_percent is not None and not 0 <= cover_percent <= 100:
            raise Refused("Cover cannot be less than 0 or more than 100 percent.", field="cover_percent")
        if other_surfacing:
            require_text(note, "Say what surfacing is in place.", field="note")
        elif (cover_percent or 0) < needed.value:
            message = f"A stabilized site has at least {needed} perennial cover, or other surfacing ({needed.section})."
            raise Refused(message, field="cover_percent")
        work.stabilized_on = on = true_date(on, now, not_before=work.start_on)
        ask_once(
            unlikely_entries.long_ago("The day that you saw it", on, day_of(now), unlikely_entries.MONTH),
            confirmed=confirmed,
        )
        work.save()
        permit.site_notices.filter(kind=SiteNotice.Kind.STABILIZED, answered_on=None).update(answered_on=day_of(now))
        cover = "" if cover_percent is None else f"Perennial cover: {figure_text(cover_percent)} percent."
        found, summary = f"{cover} {note}".strip(), f"Site found stabilized under permit {permit.number}"
        record(
            permit.case, "stabilized", summary, detail=found, documents=documents, actor=actor, now=now, on=on,
            shared=True,
        )  # fmt: skip
        if approve_removal:
            _approve_removal(permit, "", actor, now)
        text = say("stabilized", number=permit.number, on=on, found=found, removal=approve_removal)
        return issue(permit.case, text, about=[permit], actor=actor, now=now)


def approve_removal(permit: Permit, *, where: str = "", actor: User, now: datetime) -> Letter:
    """For one finished part of a site, or when it was held back from the finding."""
    with under_permit(permit, actor=actor, now=now, needs=FIELD) as permit:
        if not (work := permit.stretches.last()) or span_of(work).last > day_of(now):
            require_text(where, "The site is not stabilized yet, so name the practices that may go.", field="where")
        duty = _approve_removal(permit, where, actor, now)
        text = say("removal", number=permit.number, where=where or None)
        return issue(permit.case, text, about=[permit, duty], actor=actor, now=now)


def resume_work(permit: Permit, *, reason: str, actor: User, now: datetime) -> Letter:
    """The cover has failed, or the finding was a mistake. Nothing is owed for the time between."""
    with under_permit(permit, actor=actor, now=now, needs=FIELD) as permit:
        if not (work := permit.stretches.last()) or span_of(work).last > day_of(now):
            raise Refused("The site has not been found stabilized.")
        require_text(reason, "Give the reason.", field="reason")
        Work.objects.create(permit=permit, log_required=work.log_required, start_on=day_of(now), resumed=True)
        ended = {"done_on": day_of(now), "done_note": NOT_STABILIZED}
        permit.site_duties.filter(kind=REMOVAL, done_on=None).update(**ended)
        summary = f"Site no longer stabilized under permit {permit.number}"
        record(permit.case, "work_resumed", summary, detail=reason, actor=actor, now=now, shared=True)
        text = say("not_stabilized", number=permit.number, reason=reason)
        return issue(permit.case, text, about=[permit], actor=actor, now=now)


def reminder_key(duty: Duty) -> str:
    return f"site-duty:{duty.pk}:"


def _approve_removal(permit: Permit, where: str, actor: User, now: datetime) -> Duty:
    duty, _ = permit.site_duties.get_or_create(
        kind=REMOVAL, where=where, done_on=None, defaults={"began_on": day_of(now)}
    )
    summary = "Removal of temporary practices approved"
    record(permit.case, "removal_approved", summary, detail=where, actor=actor, now=now, shared=True)
    return duty


def _open(duty: Duty) -> Duty:
    duty = Duty.objects.get(pk=duty.pk)
    if duty.done_on:
        raise Refused(f"This was recorded as done on {long_date(duty.done_on)}.")
    return duty
