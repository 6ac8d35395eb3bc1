"""Opening a violation, and closing it. Only a person does either."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from accounts.models import Role, User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, FIELD, is_party, staff_on, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters import issuing
from cases.models import Case, Counter, Delivery, Document, Hold, Letter, Party
from cases.services import holds
from cases.timeline import record, true_date
from cases.words import listed, long_date
from enforcement.letters.violations import about, order_items, say, schedule
from enforcement.models import Complaint, Order, PassedOver, Violation
from enforcement.models.violation import NOTICE
from enforcement.services import orders
from enforcement.services.acting import acting_on, log, write
from permits.models import Permit


@dataclass(frozen=True)
class Facts:
    practice: str
    description: str
    began_on: date
    responsible: Sequence[Party] = ()
    permit: Permit | None = None
    requirement: str = ""  # The section that sets the duty, where the prohibited practice is a general one.
    evidence: Sequence[Document] = ()


def open_violation(
    case: Case, facts: Facts, *, complaint: Complaint | None = None, suggestion: str = "", actor: User, now: datetime
) -> Violation:
    with working_on(case, actor=actor, needs=FIELD) as case:
        if complaint and not case.complaints.filter(pk=complaint.pk).exists():
            raise Refused("Link the complaint to this case first.")
        if suggestion and case.violations.filter(suggestion=suggestion).exists():
            raise Refused("A violation has already been opened for this.")
        number = Counter.next_number("V", day_of(now).year)
        hold = holds.keep(case, Hold.Blocks.TERMINATION, f"Violation {number} is open.", actor=actor, now=now)
        violation = Violation(
            case=case, number=number, hold=hold, complaint=complaint, suggestion=suggestion, opened_on=day_of(now)
        )
        _describe(violation, facts, now)
        summary = f"Violation {number} opened: {violation.title.lower()} ({violation.section})"
        log(violation, summary, detail=facts.description, documents=facts.evidence, actor=actor, now=now)
        return violation


def correct(violation: Violation, facts: Facts, *, actor: User, now: datetime) -> None:
    """Letters already written keep their words, and the timeline keeps the old facts."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        before = _stated(violation)
        _describe(violation, facts, now)
        after = _stated(violation)
        changes = [f"{name} was: {was or 'blank'}" for name, was in before.items() if was != after[name]]
        if changes or facts.evidence:
            summary = f"Violation {violation.number}: {'details changed' if changes else 'evidence added'}"
            log(violation, summary, detail="\n".join(changes), documents=facts.evidence, actor=actor, now=now)


def add_evidence(
    violation: Violation,
    *,
    note: str,
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    with acting_on(violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        require_text(note, "Say what you saw.", field="note")
        summary = f"Violation {violation.number}: evidence added"
        log(violation, summary, detail=note, documents=documents, on=true_date(on, now), actor=actor, now=now)


def pass_over(case: Case, key: str, *, text: str, reason: str, actor: User, now: datetime) -> None:
    with working_on(case, actor=actor, needs=FIELD) as case:
        require_text(reason, "Give the reason.", field="reason")
        if PassedOver.objects.get_or_create(key=key, defaults={"case": case, "by": actor})[1]:
            record(case, "note", "No violation opened", detail=f"{text}\n{reason}", actor=actor, now=now)


def report_fix(
    violation: Violation,
    *,
    note: str,
    photos: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    with acting_on(violation, actor=actor, now=now, needs=APPLICANT_OR_DESK) as violation:
        case = violation.case
        require_text(note, "Say what was done.", field="note")
        on = true_date(None if is_party(actor, case) else on, now, not_before=violation.began_on)
        summary = f"Violation {violation.number} reported corrected"
        log(violation, summary, detail=note, documents=photos, on=on, actor=actor, now=now)
        violation.fixes.create(note=note, happened_on=on, actor=actor).photos.set(photos)
        violation.report_fix()
        violation.save()
        text = say("fix_notice", case=case.number, project=case.name, number=violation.number, note=note)
        staff = staff_on(case, Role.INSPECTOR, Role.REVIEWER).exclude(pk=actor.pk)
        outbox.tell(staff, text, case=case, now=now, for_staff=True)


def find_unfixed(
    violation: Violation,
    *,
    finding: str,
    done: Sequence[int] = (),
    photos: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    """Staff checked, and at most the actions in `done` are finished."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(finding, "Say what is still wrong.", field="finding")
        on = true_date(on, now, not_before=violation.began_on)
        violation.actions.outstanding().filter(pk__in=done).update(done_on=on)
        if violation.state == Violation.State.FIX_REPORTED:
            _go_back(violation)
        summary = f"Violation {violation.number} checked: not corrected yet"
        log(violation, summary, detail=finding, documents=photos, on=on, actor=actor, now=now)
        left = schedule(violation.actions.outstanding())
        text = say("violation_unfixed", **about(violation), on=on, finding=finding, actions=left)
        return write(violation, text, actor=actor, now=now)


def close(
    violation: Violation,
    *,
    finding: str,
    ended_on: date | None = None,
    photos: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter | None:
    """Orders last until compliance, so they end here. A revocation does not: reinstating is its own decision."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(finding, "Say what you found.", field="finding")
        ended_on = true_date(ended_on, now, field="ended_on", not_before=violation.began_on)
        if not confirmed and (doubts := _doubts(violation)):
            raise NeedsConfirmation(" ".join(doubts))
        violation.actions.outstanding().update(done_on=ended_on)
        violation.close(ended_on, finding, day_of(now))
        violation.save()
        summary = f"Violation {violation.number} closed as corrected on {long_date(ended_on)}"
        log(violation, summary, detail=finding, documents=photos, actor=actor, now=now)
        standing = violation.orders.filter(lifted_on=None)
        lifted = _wind_up(violation, list(standing.exclude(kind=Order.Kind.REVOCATION)), actor, now)
        if not (violation.case.owner or violation.responsible.exists()):
            return None
        text = say(
            "violation_closed",
            **about(violation),
            ended_on=ended_on,
            finding=finding,
            lifted=order_items(lifted),
            revoked=listed(order.permit.number for order in standing if order.permit) or None,
        )
        return write(violation, text, actor=actor, now=now)


def dismiss(violation: Violation, *, reason: str, actor: User, now: datetime) -> Letter | None:
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(reason, "Give the reason.", field="reason")
        if violation.orders.filter(kind=Order.Kind.REVOCATION, lifted_on=None).exists():
            orders.MAY_REVOKE.require(actor, violation.case)
        lifted = set_aside(violation, reason, actor=actor, now=now)
        unsent = violation.letters.filter(deliveries__is_addressee=True, deliveries__state=Delivery.State.TO_PRINT)
        for letter in unsent.filter(kind__in=[NOTICE, *Order.Kind.values]):
            issuing.cancel(letter)
        if not violation.letters.sent().filter(private=False).exists():
            return None
        cited = violation.citations.filter(outcome="").exists()
        text = say("violation_dismissed", **about(violation), finding=reason, lifted=order_items(lifted), cited=cited)
        return write(violation, text, actor=actor, now=now)


def set_aside(violation: Violation, reason: str, *, actor: User, now: datetime) -> list[Order]:
    """Dismisses it and returns the orders that end with it. Call inside the case's lock."""
    violation.dismiss(reason, day_of(now))
    violation.save()
    log(violation, f"Violation {violation.number} dismissed", detail=reason, actor=actor, now=now)
    return _wind_up(violation, list(violation.orders.filter(lifted_on=None)), actor, now)


def _doubts(violation: Violation) -> list[str]:
    doubts = []
    if violation.practice == "no_permit" and not violation.case.permits.filter(state=Permit.State.ACTIVE).exists():
        doubts.append("This site still has no permit in force. Close the violation only if it no longer needs one.")
    if violation.emergency_work.unrecovered().exists():
        doubts.append("The cost of emergency work is not recovered yet, and closing lets any assurance be released.")
    return doubts


def _wind_up(violation: Violation, ending: list[Order], actor: User, now: datetime) -> list[Order]:
    holds.let_go(violation.hold, now)
    outbox.take_back(f"violation:{violation.pk}:")
    for order in ending:
        orders.end(order, f"The violation is {violation.get_state_display().lower()}.", actor=actor, now=now)
    return ending


def _go_back(violation: Violation) -> None:
    if not (notice := violation.notice):
        violation.find_unfixed_before_notice()
    elif notice.deliveries.get(is_addressee=True).state == Delivery.State.SENT:
        violation.find_unfixed()
    else:
        violation.write_notice()
    violation.save()


def _describe(violation: Violation, facts: Facts, now: datetime) -> None:
    if not (entry := law().lists["prohibited_practices"].get(facts.practice)):
        raise Refused("Choose the prohibited practice.", field="practice")
    require_text(facts.description, "Describe what you found.", field="description")
    if facts.practice == "other":
        require_text(facts.requirement, "Name the section that is not being met.", field="requirement")
    cases = {each.case_id for each in facts.responsible} | ({facts.permit.case_id} if facts.permit else set())
    if cases - {violation.case_id}:
        raise Refused("The permit and the responsible parties must be on this case.")
    violation.practice, violation.title, violation.description = entry.key, entry.title, facts.description
    violation.section = listed(filter(None, [entry.section, facts.requirement.strip()]))
    violation.began_on, violation.permit = true_date(facts.began_on, now, field="began_on"), facts.permit
    violation.save()
    violation.responsible.set(facts.responsible)
    reason = f"Violation {violation.number} is open: {entry.title.lower()}."
    Hold.objects.filter(pk=violation.hold_id).update(reason=reason)


def _stated(violation: Violation) -> dict[str, str]:
    return {
        "Practice": f"{violation.title} ({violation.section})",
        "Description": violation.description,
        "First day": long_date(violation.began_on),
        "Permit": violation.permit.number if violation.permit else "",
        "Responsible": listed(map(str, violation.responsible.all())),
    }
