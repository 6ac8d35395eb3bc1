"""Inspections, notices, work by the Village and its cost, after a permit has ended (195-12B(7) to (9))."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from accounts.models import Role, User
from accounts.refusals import NotAllowed, Refused, ask_once, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, DESK, FIELD, Who, is_party, staff_on, working_on
from cases.clock import day_of
from cases.formatting import count, dollars, long_date
from cases.law import law
from cases.models import Document, Letter, Parcel
from cases.timeline import record, true_date
from permits import unlikely_entries
from permits.letters import upkeep as letters
from permits.models.bmps import Practice, Responsibility, SpecialCharge, UpkeepEntry, UpkeepNotice, VillageWork
from permits.services.bmps import special_charges
from permits.services.bmps.inventory import months_after, tending

Kind = UpkeepEntry.Kind
_SHORT_NOTICE_DAYS = 7  # Not from the ordinance.


def inspect(
    practice: Practice,
    *,
    passed: bool,
    found: str,
    repairs: str = "",
    needs_report: bool = False,
    due_on: date | None = None,
    documents: Sequence[Document] = (),
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> UpkeepNotice | None:
    """The Village's own inspection. One that fails sends a notice to whoever is responsible today."""
    with tending(practice, actor=actor, needs=FIELD) as practice:
        on = true_date(on, now)
        require_text(found, "Say what you found.", field="found")
        twice = practice.history.filter(
            kind=Kind.PASSED if passed else Kind.FAILED, happened_on=on, note=found
        ).exists()
        ask_once(
            f"The same inspection is already on record for {long_date(on)}." if twice else "",
            unlikely_entries.long_ago("The day of the inspection", on, day_of(now), unlikely_entries.YEAR),
            doubt_about_time(due_on, day_of(now)) if due_on and not passed else "",
            confirmed=confirmed,
        )
        if not practice.history.filter(kind__in=[Kind.PASSED, Kind.FAILED], happened_on__gt=on).exists():
            practice.next_inspection_on = months_after(on, practice.inspect_every_months)
            practice.save()
        kind, notice = Kind.PASSED, None
        if not passed:
            kind, notice = (
                Kind.FAILED,
                _open_notice(practice, needs_report, repairs, due_on, actor, now, found=found, inspected=on),
            )
        _log(practice, kind, found, documents, notice=notice, person=actor.name, on=on, actor=actor, now=now)
        return notice and _log_notice(notice, actor, now)


def require(
    practice: Practice,
    *,
    needs_report: bool,
    repairs: str = "",
    due_on: date,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> UpkeepNotice:
    with tending(practice, actor=actor, needs=FIELD) as practice:
        ask_once(doubt_about_time(due_on, day_of(now)), confirmed=confirmed)
        return _log_notice(_open_notice(practice, needs_report, repairs, due_on, actor, now), actor, now)


def answer(
    notice: UpkeepNotice,
    *,
    inspector: str = "",
    work_done: bool = False,
    note: str = "",
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    """Files a professional's report, says that the work is done, or both. The notice waits for all it asked for."""
    with _acting_on(notice, actor, APPLICANT_OR_DESK) as notice:
        practice, case = notice.practice, notice.case
        if (online := is_party(actor, case)) and not _responsible(practice).on_case:
            raise NotAllowed("Someone else is responsible for this practice now.")
        on = true_date(None if online else on, now, not_before=notice.issued_on)
        if not (inspector or work_done):
            raise Refused("Name the professional whose report this is, or say that the work is done.")
        if inspector and not documents:
            raise Refused("Attach the report.", field="documents")
        if work_done and notice.needs_report and not (inspector or notice.entries.filter(kind=Kind.REPORT).exists()):
            raise Refused("The notice asks for a professional's report. Name them and attach it.", field="inspector")
        if inspector:
            _log(practice, Kind.REPORT, note, documents, notice=notice, person=inspector, on=on, actor=actor, now=now)
        if work_done:
            said = ("", ()) if inspector else (note, documents)
            _log(practice, Kind.REPAIRED, *said, notice=notice, on=on, actor=actor, now=now)
            notice.answer()
            notice.save()
        staff = staff_on(case, Role.INSPECTOR, Role.REVIEWER).exclude(pk=actor.pk)
        text = letters.about("upkeep_answered", practice, note=note or None)
        outbox.tell(staff, text, case=case, now=now, for_staff=True)


def close(notice: UpkeepNotice, *, accepted: bool, note: str = "", actor: User, now: datetime) -> None:
    """Accepts what was done, or withdraws the notice."""
    with _acting_on(notice, actor, FIELD) as notice:
        practice = notice.practice
        if not (accepted and notice.state == UpkeepNotice.State.ANSWERED):
            require_text(note, "Say what you saw, or give the reason.", field="note")
        if accepted and notice.needs_report and not notice.entries.filter(kind=Kind.REPORT).exists():
            raise Refused("The professional's report is not on file. Record it first, or withdraw the notice.")
        (notice.accept if accepted else notice.withdraw)()
        notice.save()
        kind, letter = Kind.ACCEPTED if accepted else Kind.WITHDRAWN, None
        if _was_sent(notice):
            letter = _write(practice, f"upkeep_{kind}", actor, now, issued=notice.issued_on, note=note or None)
        _log(practice, kind, note, notice=notice, letter=letter, actor=actor, now=now)


def send_again(
    notice: UpkeepNotice, *, due_on: date, refused: str = "", confirmed: bool = False, actor: User, now: datetime
) -> None:
    """Gives more time, reaches a new owner, or with `refused` says why their work is not accepted."""
    with _acting_on(notice, actor, FIELD) as notice:
        practice, responsible = notice.practice, _responsible(notice.practice)
        if due_on < notice.due_on:
            raise Refused(
                f"The notice already allows until {long_date(notice.due_on)}. It cannot be shortened.", field="due_on"
            )
        ask_once(doubt_about_time(due_on, day_of(now)), confirmed=confirmed)
        failed = notice.entries.filter(kind=Kind.FAILED).first()
        seen = (failed.note, failed.happened_on) if failed else (None, None)
        notice.letter = _notice_letter(
            practice, notice.needs_report, notice.repairs, due_on, actor, now, refused, *seen
        )
        notice.sent_to, notice.work_refused = responsible, bool(refused)
        notice.send_again(due_on)
        notice.save()
        kind, note = (Kind.REFUSED if refused else Kind.NOTICE), f"{refused}\nNow due {long_date(due_on)}.".strip()
        _log(practice, kind, note, notice=notice, letter=notice.letter, actor=actor, now=now)


def record_work(
    practice: Practice,
    *,
    work: str,
    cents: int,
    done_by: str = "",
    notice: UpkeepNotice | None = None,
    documents: Sequence[Document] = (),
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> VillageWork:
    """Work under a `notice` ends it and can be charged. Other work, as on the Village's own pond, is only history."""
    with tending(practice, actor=actor, needs=FIELD) as practice:
        on = true_date(on, now)
        require_text(work, "Say what was done.", field="work")
        check_cost(cents)
        if notice:
            notice = practice.notices.get(pk=notice.pk)
            require_default(notice, on)
            if notice.is_open:
                notice.take_over()
                notice.save()
        twice = (
            cents and VillageWork.objects.filter(entry__practice=practice, entry__happened_on=on, cents=cents).exists()
        )
        ask_once(
            f"Work costing {dollars(cents)} is already on record for {long_date(on)}." if twice else "",
            unlikely_entries.large_sum(cents),
            unlikely_entries.long_ago("The day of the work", on, day_of(now), unlikely_entries.YEAR),
            confirmed=confirmed,
        )
        entry = _log(
            practice, Kind.VILLAGE_WORK, work, documents, notice=notice, person=done_by, on=on, actor=actor, now=now
        )
        return VillageWork.objects.create(entry=entry, cents=cents)


def charge_for(
    work: VillageWork,
    *,
    tax_keys: Sequence[str] = (),
    pay_by: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> SpecialCharge:
    with working_on(work.case, actor=actor, needs=DESK) as case:
        work = VillageWork.objects.get(pk=work.pk)
        entry, practice, section = work.entry, work.entry.practice, law().cite("charge_for_upkeep")
        if not work.is_chargeable:
            raise Refused("Only work that followed a notice and had a cost can be charged, and only once.")
        unrecorded = ""
        if not practice.recorded_agreement:
            unrecorded = (
                f"No recorded agreement is on file for {practice.name}, and {section} works through one. "
                f"Ask the {law().government}'s attorney whether this charge can be made."
            )
        elsewhere = [key for key in tax_keys if Parcel.normalize(key) not in map(Parcel.normalize, practice.land)]
        ask_once(unrecorded, *special_charges.doubts_about(case, elsewhere, pay_by, day_of(now)), confirmed=confirmed)
        work.charge = special_charges.prepare(
            case,
            cents=work.cents,
            what_for=f"Work by the {law().government} on {practice}, {long_date(entry.happened_on)}: {entry.note}",
            tax_keys=tax_keys or practice.land,
            section=section,
            pay_by=pay_by,
            copy_to=letters.recipient(_responsible(practice)),
            actor=actor,
            now=now,
        )
        work.save()
        return work.charge


def check_cost(cents: int) -> None:
    if cents < 0:
        raise Refused("The cost cannot be negative.", field="cents")


def doubt_about_time(due_on: date, today: date) -> str:
    """Refuses a date that gives no time at all."""
    if due_on <= today:
        raise Refused("Give the owner a reasonable time: the date must be after today.", field="due_on")
    if (days := (due_on - today).days) < _SHORT_NOTICE_DAYS:
        return f"This gives the owner only {count(days, 'day')}, and the time must be reasonable."
    return unlikely_entries.far_off("The due date", due_on, today, unlikely_entries.YEAR)


@contextmanager
def _acting_on(notice: UpkeepNotice, actor: User, needs: Who) -> Iterator[UpkeepNotice]:
    with tending(notice.practice, actor=actor, needs=needs) as practice:
        notice = practice.notices.get(pk=notice.pk)
        if not notice.is_open:
            raise Refused(f"This notice is closed: {notice.get_state_display().lower()}.")
        yield notice


def _responsible(practice: Practice) -> Responsibility:
    responsible = practice.responsible
    assert responsible, "a practice in service always has one"
    return responsible


def _was_sent(notice: UpkeepNotice) -> bool:
    return notice.entries.filter(letter__sent_on__isnull=False).exists()


def require_default(notice: UpkeepNotice, on: date) -> None:
    """195-12B(8): the owner was told, and either ran out of time or did work that was not accepted."""
    section = law().cite("village_upkeep")
    if notice.state in (UpkeepNotice.State.DONE, UpkeepNotice.State.WITHDRAWN):
        raise Refused("That notice was met or withdrawn, so no work can be done under it.", field="notice")
    if notice.state == UpkeepNotice.State.ANSWERED:
        raise Refused("The owner says that the work is done. Accept or refuse it first.", field="notice")
    if not notice.letter.sent_on or notice.letter.sent_on > on:
        raise Refused(f"The notice had not been sent by then, and it must come first ({section}).", field="notice")
    if on <= notice.due_on and not notice.work_refused:
        raise Refused(f"The owner has until the end of {long_date(notice.due_on)} to do it ({section}).", field="on")


def _open_notice(
    practice: Practice, needs_report: bool, repairs: str, due_on: date | None, actor: User, now: datetime, **seen: Any
) -> UpkeepNotice:
    if not needs_report:
        require_text(repairs, "Say what work is needed, or require a professional's report.", field="repairs")
    if not due_on:
        raise Refused("Give the owner a date.", field="due_on")
    letter = _notice_letter(practice, needs_report, repairs, due_on, actor, now, **seen)
    return practice.notices.create(
        needs_report=needs_report,
        repairs=repairs,
        issued_on=day_of(now),
        due_on=due_on,
        sent_to=_responsible(practice),
        letter=letter,
    )


def _log_notice(notice: UpkeepNotice, actor: User, now: datetime) -> UpkeepNotice:
    note = f"{notice.title} due {long_date(notice.due_on)}."
    _log(notice.practice, Kind.NOTICE, note, notice=notice, letter=notice.letter, actor=actor, now=now)
    return notice


def _notice_letter(
    practice: Practice,
    needs_report: bool,
    repairs: str,
    due_on: date,
    actor: User,
    now: datetime,
    refused: str = "",
    found: str | None = None,
    inspected: date | None = None,
) -> Letter:
    facts = {"repairs": repairs or None, "refused": refused or None, "found": found, "inspected": inspected}
    return _write(practice, "upkeep_notice", actor, now, needs_report=needs_report, due=due_on, **facts)


def _write(practice: Practice, kind: str, actor: User, now: datetime, **facts: object) -> Letter:
    to, text = letters.recipient(_responsible(practice)), letters.about(kind, practice, **facts)
    return letters.write_to(practice.case, to, text, actor=actor, now=now)


def _log(
    practice: Practice,
    kind: UpkeepEntry.Kind,
    note: str,
    documents: Sequence[Document] = (),
    *,
    on: date | None = None,
    actor: User,
    now: datetime,
    **details: Any,
) -> UpkeepEntry:
    responsible, on = _responsible(practice), on or day_of(now)
    summary, shared = f"{practice}. {kind.label}", bool(responsible.on_case)
    record(
        practice.case, "upkeep", summary, detail=note, documents=documents, actor=actor, now=now, on=on, shared=shared
    )
    entry = practice.history.create(
        kind=kind, note=note, responsible=responsible, happened_on=on, actor=actor, **details
    )
    entry.documents.set(documents)
    return entry
