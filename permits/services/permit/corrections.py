"""Correcting a permit's terms, its close-out, and a termination that should not have been made."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet

from accounts.refusals import Refused, ask_once, require_text
from cases.access import APPLICANT_OR_DESK, CLERK, DESK, FIELD, REVIEWER
from cases.corrections import change_fields
from cases.formatting import dollars, long_date, sentence
from cases.letters import issuing
from cases.models import Letter
from cases.timeline import true_date
from permits import unlikely_entries
from permits.models import Permit, ReleaseFinding, ShorelandPermit
from permits.models.bmps import Practice
from permits.models.close_out import CloseOutRequest
from permits.readiness import FINAL_INSPECTION, condition_entries
from permits.services import shoreland
from permits.services.correcting import Fixing
from permits.services.guards import acting_on, settle_expiries
from permits.services.permit import close_out, issuance, versions

Status = ReleaseFinding.Status
_TERMS = {
    "work": "Work",
    "phase": "Phase",
    "expires_on": "Expires",
    "special_conditions": "Special conditions",
    "engineer_waived": "Project engineer waived",
    "has_stormwater_plan": "Builds permanent practices",
    "impervious_allowance_sq_ft": "Hard surface allowed on lots, in sq ft",
}


def terms(permit: Permit, values: Mapping[str, Any], by: Fixing) -> None:
    """An issued permit gets a new version."""
    with acting_on(permit, actor=by.actor, now=by.now, needs=REVIEWER) as permit:
        if not permit.expires_on:
            raise Refused(f"The office has yet to set the terms of permit {permit.number}.")
        require_text(values["work"], "Say what work the permit covers.", field="work")
        if (expires_on := values["expires_on"]) != permit.expires_on:
            if expires_on < (first := permit.issued_on or permit.approved_on):
                raise Refused(f"The permit cannot expire before {long_date(first)}.", field="expires_on")
            over = unlikely_entries.past("The permit's last day", expires_on, by.today)
            ask_once(over, unlikely_entries.distant_expiry(expires_on, by.today), confirmed=by.confirmed)
        told = [
            permit.letters_of(kind).last() for kind in ("expiry", "expiry_reminder") if expires_on != permit.expires_on
        ]
        if renewed := permit.state == Permit.State.EXPIRED and expires_on >= by.today:
            permit.renew()
        changes = change_fields(permit, values, _TERMS)
        effect = "The permit had not expired, and is in force." if renewed else ""
        by.record(permit.case, f"the terms of permit {permit.number}", changes, told=told, effect=effect)
        if permit.has_stormwater_plan:
            permit.stretches.filter(log_required=False, stabilized_on=None).update(log_required=True, log_from=by.today)
        settle_expiries(permit.case, by.now)
        if permit.versions.exists():
            corrected = " ".join(sentence(str(each)) for each in changes)
            current = Permit.objects.get(pk=permit.pk)
            versions.publish(current, f"We corrected a mistake. {corrected}", actor=by.actor, now=by.now)


def strike_phase(permit: Permit, by: Fixing) -> None:
    with acting_on(permit, actor=by.actor, now=by.now, needs=REVIEWER) as permit:
        if not permit.first_phase_id or permit.issued_on:
            raise Refused("Only a later phase that has not been issued can be struck.")
        by.strike(permit.case, "a phase", permit.name)
        issuance.void(permit, "It was entered by mistake.", actor=by.actor, now=by.now)


def strike_issue(permit: Permit, by: Fixing) -> None:
    """The approval stands, and the permit waits to be issued again."""
    with acting_on(permit, actor=by.actor, now=by.now, needs=DESK) as permit:
        if permit.state != Permit.State.ACTIVE or permit.deemed or not (issued_on := permit.issued_on):
            raise Refused(f"Permit {permit.number} is not one that the office issued and that is in force.")
        built_on = (permit.stretches.all(), permit.findings.all(), permit.case.applications.filter(about_permit=permit))
        if any(rows.exists() for rows in built_on):
            raise Refused("The holder has acted on it. Place a hold or order work stopped instead.")
        letters, effect = list(permit.letters_of("permit")), "Work may not start until we issue the permit again."
        permit.take_back()
        permit.save()
        by.strike(
            permit.case, f"the issue of permit {permit.number}", long_date(issued_on), told=letters, effect=effect
        )
        for letter in letters:
            issuing.take_out(letter, by.now)


def shoreland_conditions(permit: ShorelandPermit, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(permit, permit.case, REVIEWER) as permit:
        changes = change_fields(permit, values, {"conditions": "Conditions"})
        by.record(permit.case, f"the conditions of shoreland permit {permit.number}", changes, told=[permit.letter])


def shoreland_instrument(permit: ShorelandPermit, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(permit, permit.case, APPLICANT_OR_DESK) as permit:
        if permit.issued_on:
            DESK.require(by.actor, permit.case)
        number, on, copies = values["instrument_number"], values["recorded_on"], values["documents"]
        shoreland.check_instrument(permit, number, on, copies, by.confirmed, by.now)
        changes = change_fields(permit, values, {"instrument_number": "Document number", "recorded_on": "Recorded"})
        changes += by.replace_files(permit.case, permit.instrument_copies, copies)
        by.record(permit.case, "the recorded upkeep agreement", changes, told=[permit.letter])


def request(row: CloseOutRequest, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.permit.case, DESK) as row:
        permit = row.permit
        true_date(values["asked_on"], by.now, field="asked_on", not_before=permit.issued_on)
        _asked_with(row).update(happened_on=values["asked_on"])
        changes = change_fields(row, values, {"asked_on": "Asked for"})
        told = permit.letters_of("close_out_request")
        by.record(permit.case, f"the request to close out permit {permit.number}", changes, told=told)


def strike_request(row: CloseOutRequest, by: Fixing) -> None:
    with by.locking(row, row.permit.case, DESK) as row:
        permit = _still_open(row.permit)
        what = f"the request to close out permit {permit.number}"
        by.strike(permit.case, what, long_date(row.asked_on), told=permit.letters_of("close_out_request"))
        _asked_with(row).delete()
        row.delete()


def finding(row: ReleaseFinding, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.permit.case, FIELD) as row:
        permit, on = row.permit, values["happened_on"]
        true_date(on, by.now, field="happened_on", not_before=permit.issued_on)
        if permit.ended_on and on > permit.ended_on:
            raise Refused(f"The permit ended on {long_date(permit.ended_on)}, before that date.", field="happened_on")
        if row.status != Status.SUBMITTED:
            decided = permit.findings.filter(condition=row.condition).exclude(status=Status.SUBMITTED)
            if other := decided.filter(
                Q(pk__lt=row.pk, happened_on__gt=on) | Q(pk__gt=row.pk, happened_on__lt=on)
            ).first():
                message = f"That would put it on the wrong side of the finding of {long_date(other.happened_on)}."
                raise Refused(message, field="happened_on")
            close_out.check_finding(permit, row.condition, row.status, on, values, field="happened_on")
        labels = {
            "happened_on": "Date",
            "cover_percent": "Plant cover, in percent",
            "all_surfaced": "All the soil is surfaced",
            "certified_by": "Signed by",
            "note": "Note",
        }
        by.record(permit.case, _called(row), change_fields(row, values, labels), told=[row.letter])


def strike_finding(row: ReleaseFinding, by: Fixing) -> None:
    with by.locking(row, row.permit.case, FIELD) as row:
        was = f"{row.get_status_display()}, {long_date(row.happened_on)}. {row.note}".strip()
        by.strike(_still_open(row.permit).case, _called(row), was, told=[row.letter])
        row.delete()


def strike_termination(permit: Permit, by: Fixing) -> None:
    """Money that was released stays released: only its own ledger can say that it never left."""
    with by.locking(permit, permit.case, CLERK) as permit:
        if permit.state != Permit.State.TERMINATED or not (letter := permit.letters_of("termination").last()):
            raise Refused(f"Permit {permit.number} was not terminated here.")
        ended_on = permit.ended_on
        assert ended_on
        permit.reopen()
        if permit.expires_on and permit.expires_on < ended_on:
            permit.expire()
        permit.save()
        ended = permit.site_duties.filter(done_on=ended_on, done_note=close_out.ENDED_WITH_PERMIT)
        ended.update(done_on=None, done_note="")
        for practice in permit.practices.in_service():
            _hand_back(practice, ended_on, by)
        effect = f"Permit {permit.number} has not ended, and its duties go on."
        if owed := permit.assurance_owed_cents:
            effect += f" It again requires {dollars(owed)} of financial assurance."
        by.strike(
            permit.case, f"the termination of permit {permit.number}", long_date(ended_on), told=[letter], effect=effect
        )
        issuing.take_out(letter, by.now)


def _hand_back(practice: Practice, ended_on: date, by: Fixing) -> None:
    """One that has been inspected or sold since has a life of its own, and stays in service."""
    first, *later = practice.responsibilities.all()
    if later or first.started_on != ended_on or practice.history.exists():
        return
    effect, was = "The permit holder still maintains it.", f"{first.name}, from {long_date(ended_on)}"
    by.strike(practice.case, f"who maintains {practice}", was, told=Letter.objects.about(first), effect=effect)
    first.delete()
    practice.hand_back()
    practice.save()


def _asked_with(row: CloseOutRequest) -> QuerySet[ReleaseFinding]:
    """The request for the final inspection that came with it."""
    asked = row.permit.findings.filter(condition=FINAL_INSPECTION, status=Status.SUBMITTED)
    return asked.filter(happened_on=row.asked_on, actor=row.actor_id)


def _called(row: ReleaseFinding) -> str:
    return f"a close-out entry ({condition_entries()[row.condition].title.lower()})"


def _still_open(permit: Permit) -> Permit:
    if not permit.is_open:
        raise Refused(f"Permit {permit.number} ended on the strength of this. Correct its termination first.")
    return permit
