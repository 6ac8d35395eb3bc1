"""The release conditions, and the termination letter (195-8C(6), 195-8B(5))."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from accounts.models import Role, User
from accounts.refusals import Refused, ask_once, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, CLERK, FIELD, is_party, staff_on
from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.letters.issuing import contacts, issue
from cases.models import Contact, Document, Letter, Office
from cases.timeline import record, true_date
from ordinance.law import Entry
from permits import unlikely_entries
from permits.letters.close_out import checklist_letter, finding_letter, say, termination_letter
from permits.models import Permit, ReleaseFinding
from permits.models.close_out import CloseOutRequest
from permits.readiness import (
    AGREEMENT,
    FINAL_INSPECTION,
    agreement_needed,
    agreement_obstacle,
    condition_entries,
    termination_obstacles,
)
from permits.services.assurances.releases import pay_out
from permits.services.bmps.inventory import hand_over
from permits.services.guards import acting_on

Status = ReleaseFinding.Status
ENDED_WITH_PERMIT = "Ended with the permit."


@dataclass(frozen=True)
class Certifier:
    """The professional whose stamp or signature is on a close-out document (195-8D)."""

    name: str
    credential: str
    license_number: str = ""


def request_close_out(permit: Permit, *, note: str = "", on: date | None = None, actor: User, now: datetime) -> Letter:
    """The holder says that the work is finished. That also asks for the final inspection."""
    with acting_on(permit, actor=actor, now=now, needs=APPLICANT_OR_DESK) as permit:
        _require_issued(permit)
        if earlier := CloseOutRequest.objects.filter(permit=permit).first():
            raise Refused(f"Close-out was already asked for on {long_date(earlier.asked_on)}.")
        on = true_date(None if is_party(actor, permit.case) else on, now, not_before=permit.issued_on)
        CloseOutRequest.objects.create(permit=permit, note=note, asked_on=on, actor=actor)
        summary = f"Close-out of permit {permit.number} requested"
        record(permit.case, "close_out_request", summary, detail=note, actor=actor, now=now, on=on, shared=True)
        inspection = permit.findings.filter(condition=FINAL_INSPECTION).last()
        if not inspection or inspection.status == Status.NOT_MET:
            submit_evidence(permit, FINAL_INSPECTION, note=note, on=on, actor=actor, now=now)
        return issue(permit.case, checklist_letter(permit, on), about=[permit], actor=actor, now=now)


def submit_evidence(
    permit: Permit,
    condition: str,
    *,
    note: str = "",
    documents: Sequence[Document] = (),
    certifier: Certifier | None = None,
    design_changes: str = "",
    summaries: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    """The holder sends in a condition's evidence, or asks for the final inspection. Staff may give its true date."""
    with acting_on(permit, actor=actor, now=now, needs=APPLICANT_OR_DESK) as permit:
        entry = _entry(condition)
        on = true_date(None if is_party(actor, permit.case) else on, now, not_before=permit.issued_on)
        if condition == AGREEMENT:
            _require_recorded(permit)
            documents = documents or recorded_copies(permit)
        if condition != FINAL_INSPECTION and not documents:
            raise Refused("Attach the document.", field="documents")
        if design_changes.strip() and not summaries:
            section = law().cite("design_summaries")
            raise Refused(f"Attach the design summaries that show these changes ({section}).", field="summaries")
        details = {"certified_by": _certified_by(certifier, condition), "design_changes": design_changes}
        _add_finding(permit, condition, Status.SUBMITTED, note, [*documents, *summaries], on, actor, now, **details)
        notice = say(
            "close_out_submitted",
            case=permit.case.number,
            project=permit.case.name,
            number=permit.number,
            condition=entry.title,
            note=note or None,
        )
        roles = (Role.CLERK, Role.INSPECTOR if condition == FINAL_INSPECTION else Role.REVIEWER)
        outbox.tell(
            staff_on(permit.case, *roles).exclude(pk=actor.pk), notice, case=permit.case, now=now, for_staff=True
        )


def decide_condition(
    permit: Permit,
    condition: str,
    *,
    status: str,
    note: str = "",
    documents: Sequence[Document] = (),
    cover_percent: Decimal | None = None,
    all_surfaced: bool = False,
    confirmed: bool = False,
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter | None:
    """Returns the notice of what must change, or the report of a final inspection that passed."""
    with acting_on(permit, actor=actor, now=now, needs=FIELD) as permit:
        inspection, note = _entry(condition).key == FINAL_INSPECTION, note.strip()
        if status not in (Status.MET, Status.NOT_MET, Status.NOT_APPLICABLE):
            raise Refused("Choose what you found.", field="status")
        # The last finding stands, so an older pass must not be entered over a newer failure.
        last = permit.findings.filter(condition=condition).exclude(status=Status.SUBMITTED).last()
        on = true_date(on, now, not_before=last.happened_on if last else permit.issued_on)
        if inspection and status == Status.NOT_APPLICABLE:
            raise Refused(f"Every permitted site gets a final inspection ({law().cite('final_inspection')}).")
        check_finding(
            permit, condition, status, on, {"note": note, "cover_percent": cover_percent, "all_surfaced": all_surfaced}
        )
        if condition == AGREEMENT and status == Status.NOT_APPLICABLE and (needed := agreement_needed(permit)):
            raise Refused(f"{needed} If it was never built, remove it first.", field="status")
        if condition == AGREEMENT and status == Status.MET:
            _require_recorded(permit)
            documents = documents or recorded_copies(permit)
        on_file = permit.findings.filter(condition=condition).exclude(evidence=None).exists()
        if status == Status.MET and not (inspection or documents or on_file):
            raise Refused("Attach the document that you are accepting.", field="documents")
        ask_once(
            unlikely_entries.long_ago("Its date", on, day_of(now), unlikely_entries.HALF_YEAR), confirmed=confirmed
        )
        details = {"cover_percent": cover_percent, "all_surfaced": all_surfaced}
        found = _add_finding(permit, condition, Status(status), note, documents, on, actor, now, **details)
        if inspection or status == Status.NOT_MET:
            found.letter = issue(permit.case, finding_letter(found), about=[permit], actor=actor, now=now)
            found.save()
        return found.letter


def terminate(permit: Permit, *, in_full_compliance: bool, actor: User, now: datetime) -> Letter:
    """Releases the assurance and issues the termination letter, with its copy to the DNR."""
    with acting_on(permit, actor=actor, now=now, needs=CLERK) as permit:
        _require_issued(permit)
        if obstacles := termination_obstacles(permit, day_of(now)):
            raise Refused(f"The permit cannot be terminated yet. {' '.join(obstacles)}")
        if not in_full_compliance:
            raise Refused("Termination needs a finding of full compliance.", field="in_full_compliance")
        by_email = Office.load().mail_tested
        if not (dnr := [each for each in contacts(Contact.Kind.DNR) if each.address[1:] or (by_email and each.email)]):
            raise Refused("The letter's copy needs the DNR's address. Add it first.")
        paid_out = pay_out(permit, actor=actor, now=now)
        practices = hand_over(permit, actor=actor, now=now)
        permit.terminate(day_of(now))
        permit.save()
        summary = f"Full compliance found and permit {permit.number} terminated"
        record(permit.case, "permit_terminated", summary, actor=actor, now=now, shared=True)
        text = termination_letter(permit, paid_out, practices)
        letter = issue(permit.case, text, about=[permit], also=dnr, also_on_paper=True, actor=actor, now=now)
        letter.assurance_entries.set(paid_out)
        return letter


def check_finding(
    permit: Permit, condition: str, status: str, on: date, found: Mapping[str, Any], *, field: str = "on"
) -> None:
    if not found["note"].strip() and (condition == FINAL_INSPECTION or status != Status.MET):
        raise Refused("Say what you found, or give the reason.", field="note")
    if condition == FINAL_INSPECTION:
        _check_cover(found["cover_percent"], found["all_surfaced"], passed=status == Status.MET)
        if (work := permit.stretches.first()) and on < work.start_on:
            raise Refused(f"Work is on record as starting on {long_date(work.start_on)}, after that date.", field=field)


def recorded_copies(permit: Permit) -> list[Document]:
    recordings = (agreement.recording for agreement in permit.case.agreements.recorded())
    return [copy for recording in recordings if recording for copy in recording.copies.all()]


def _require_recorded(permit: Permit) -> None:
    if obstacle := agreement_obstacle(permit):
        raise Refused(f"{obstacle} See the case's maintenance agreement page.")


def _check_cover(percent: Decimal | None, all_surfaced: bool, *, passed: bool) -> None:
    least = law().figures["stabilized_cover"]
    if percent is None:
        if passed and not all_surfaced:
            raise Refused("Enter the plant cover, or say that all the soil is surfaced.", field="cover_percent")
        return
    if all_surfaced:
        raise Refused("A site that is all surfaced has no plant cover. Give one or the other.", field="cover_percent")
    if not 0 <= percent <= 100:
        raise Refused("Enter a percentage from 0 to 100.", field="cover_percent")
    if passed and percent < least.value:
        raise Refused(f"A site with under {least} cover is not stabilized ({least.section}).", field="cover_percent")


def _certified_by(certifier: Certifier | None, condition: str) -> str:
    if not certifier or not (allowed := law().lists["certifiers"].get(condition)):
        return ""
    require_text(certifier.name, "Enter their name.", field="certifier")
    if certifier.credential not in allowed.choices:
        raise Refused(f"Choose what qualifies them under {allowed.section}.", field="credential")
    number = f"license {certifier.license_number}" if certifier.license_number else ""
    return ", ".join(filter(None, [certifier.name, certifier.credential, number]))


def _entry(condition: str) -> Entry:
    if not (entry := condition_entries().get(condition)):
        raise Refused("That is not one of the conditions for release.")
    return entry


def _require_issued(permit: Permit) -> None:
    if not permit.can_close_out:
        raise Refused("Close-out starts once the permit has been issued.")


def _add_finding(
    permit: Permit,
    condition: str,
    status: ReleaseFinding.Status,
    note: str,
    documents: Sequence[Document],
    on: date,
    actor: User,
    now: datetime,
    **details: Any,
) -> ReleaseFinding:
    _require_issued(permit)
    finding = permit.findings.create(
        condition=condition, status=status, note=note, happened_on=on, actor=actor, **details
    )
    finding.evidence.set(documents)
    summary = f"{_entry(condition).title}: {status.label.lower()}"
    record(
        permit.case, "close_out", summary, detail=note, documents=documents, actor=actor, now=now, on=on, shared=True
    )
    return finding
