"""The four release conditions, and the termination letter (195-8C(6), 195-8B(5))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import outbox
from cases.access import APPLICANT_OR_DESK, CLERK, FIELD, is_party, staff_on
from cases.clock import day_of
from cases.law import law
from cases.letters.issuing import contacts, issue
from cases.models import Contact, Document, Letter, Office
from cases.timeline import record, true_date
from ordinance.law import Entry
from permits.letters.close_out import say, termination_letter
from permits.models import Permit, ReleaseFinding
from permits.readiness import FINAL_INSPECTION, termination_obstacles
from permits.services.acting import acting_on
from permits.services.assurances import pay_out

Status = ReleaseFinding.Status


def submit_evidence(
    permit: Permit,
    condition: str,
    *,
    note: str = "",
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    """The holder sends in a condition's evidence, or asks for the final inspection. Staff may give its true date."""
    with acting_on(permit, actor=actor, now=now, needs=APPLICANT_OR_DESK) as permit:
        entry = _entry(condition)
        on = true_date(None if is_party(actor, permit.case) else on, now, not_before=permit.issued_on)
        if condition != FINAL_INSPECTION and not documents:
            raise Refused("Attach the document.", field="documents")
        _find(permit, condition, Status.SUBMITTED, note, documents, on, actor, now)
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
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter | None:
    with acting_on(permit, actor=actor, now=now, needs=FIELD) as permit:
        entry, inspection, note = _entry(condition), condition == FINAL_INSPECTION, note.strip()
        if status not in (Status.MET, Status.NOT_MET, Status.NOT_APPLICABLE):
            raise Refused("Choose what you found.", field="status")
        # The last finding stands, so an older pass must not be entered over a newer failure.
        last = permit.findings.filter(condition=condition).exclude(status=Status.SUBMITTED).last()
        on = true_date(on, now, not_before=last.happened_on if last else permit.issued_on)
        if inspection and status == Status.NOT_APPLICABLE:
            raise Refused(f"Every permitted site gets a final inspection ({law().cite('final_inspection')}).")
        if not note and (inspection or status != Status.MET):
            raise Refused("Say what you found, or give the reason.", field="note")
        on_file = permit.findings.filter(condition=condition).exclude(evidence=None).exists()
        if status == Status.MET and not (inspection or documents or on_file):
            raise Refused("Attach the document that you are accepting.", field="documents")
        _find(permit, condition, Status(status), note, documents, on, actor, now)
        if status != Status.NOT_MET:
            return None
        text = say(
            "close_out_returned", condition=entry.title, section=entry.section, number=permit.number, on=on, note=note
        )
        return issue(permit.case, text, actor=actor, now=now)


def terminate(permit: Permit, *, in_full_compliance: bool, actor: User, now: datetime) -> Letter:
    """Releases the assurance and issues the termination letter, with its copy to the DNR."""
    with acting_on(permit, actor=actor, now=now, needs=CLERK) as permit:
        _require_issued(permit)
        if obstacles := termination_obstacles(permit):
            raise Refused(f"The permit cannot be terminated yet. {' '.join(obstacles)}")
        if not in_full_compliance:
            raise Refused("Termination needs a finding of full compliance.", field="in_full_compliance")
        by_email = Office.load().mail_tested
        if not (dnr := [each for each in contacts(Contact.Kind.DNR) if each.address[1:] or (by_email and each.email)]):
            raise Refused("The letter's copy needs the DNR's address. Add it first.")
        paid_out = pay_out(permit, actor=actor, now=now)
        permit.terminate(day_of(now))
        permit.save()
        summary = f"Full compliance found and permit {permit.number} terminated"
        record(permit.case, "permit_terminated", summary, actor=actor, now=now, shared=True)
        return issue(
            permit.case, termination_letter(permit, paid_out), also=dnr, also_on_paper=True, actor=actor, now=now
        )


def _entry(condition: str) -> Entry:
    if not (entry := law().lists["release_conditions"].get(condition)):
        raise Refused("That is not one of the conditions for release.")
    return entry


def _require_issued(permit: Permit) -> None:
    if not permit.can_close_out:
        raise Refused("Close-out starts once the permit has been issued.")


def _find(
    permit: Permit,
    condition: str,
    status: ReleaseFinding.Status,
    note: str,
    documents: Sequence[Document],
    on: date,
    actor: User,
    now: datetime,
) -> None:
    _require_issued(permit)
    finding = permit.findings.create(condition=condition, status=status, note=note, happened_on=on, actor=actor)
    finding.evidence.set(documents)
    summary = f"{_entry(condition).title}: {status.label.lower()}"
    record(
        permit.case, "close_out", summary, detail=note, documents=documents, actor=actor, now=now, on=on, shared=True
    )
