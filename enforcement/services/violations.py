"""Opening a violation, and closing it. Only a person does either."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from accounts.models import Role, User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, FIELD, is_party, staff_on, working_on
from cases.clock import day_of
from cases.corrections import BLANK, changes_between, record_correction
from cases.formatting import listed, long_date
from cases.law import law
from cases.models import Case, Counter, Document, Hold, Letter, Party
from cases.services import holds
from cases.timeline import record, true_date
from enforcement.letters.violations import about, say, schedule
from enforcement.models import Citation, Complaint, Order, PassedOver, Violation
from enforcement.models.violation import NOTICE, OPEN
from enforcement.services import orders
from enforcement.services.guards import acting_on, log, write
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
    case: Case,
    facts: Facts,
    *,
    complaint: Complaint | None = None,
    suggestion: str = "",
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Violation:
    with working_on(case, actor=actor, needs=FIELD) as case:
        if complaint and not case.complaints.filter(pk=complaint.pk).exists():
            raise Refused("Link the complaint to this case first.")
        if complaint and not confirmed and (already := case.violations.filter(state__in=OPEN).first()):
            raise NeedsConfirmation(
                f"Violation {already.number} is already open here: {already.title.lower()}. If the complaint is about "
                "that, go back and add it there. Go ahead only for a different violation."
            )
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


def correct(violation: Violation, facts: Facts, *, reason: str, actor: User, now: datetime) -> None:
    with acting_on(violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        before = _stated(violation)
        _describe(violation, facts, now)
        changes = changes_between(before, _stated(violation))
        told = violation.letters.filter(private=False, canceled=False)
        record_correction(
            violation.case, f"violation {violation.number}", changes, reason=reason, told=told, actor=actor, now=now
        )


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
        mark_done(violation, done, on)
        if violation.state == Violation.State.FIX_REPORTED:
            violation.go_back()
            violation.save()
        summary = f"Violation {violation.number} checked: not corrected yet"
        log(violation, summary, detail=finding, documents=photos, on=on, actor=actor, now=now)
        left = schedule(violation.actions.outstanding())
        text = say("violation_unfixed", **about(violation), on=on, finding=finding, actions=left)
        return write(violation, text, actor=actor, now=now)


def mark_done(violation: Violation, done: Sequence[int], on: date) -> None:
    require_possible(violation, done, field="done")
    violation.actions.outstanding().filter(pk__in=done).update(done_on=on)


def require_possible(violation: Violation, done: Sequence[int], *, field: str) -> None:
    """The office's own record shows whether anyone has applied."""
    filed = violation.case.applications.exclude(submission=None).values("kind")
    if action := violation.actions.filter(pk__in=done).exclude(asks_for="").exclude(asks_for__in=filed).first():
        raise Refused(f"Nobody has applied, so this is not done: {action.text}", field=field)


def require_to_fit(violation: Violation, began_on: date, ended_on: date | None) -> None:
    """Nothing can have been done about a violation before it began, and no offense under it can follow its end."""
    offenses = [
        (day_of(each.offense_at), f"the offense in citation {each.number}")
        for each in violation.citations.exclude(outcome=Citation.Outcome.DISMISSED)
    ]
    steps = [
        *offenses,
        *((each.issued_on, f"its {each.get_kind_display().lower()}") for each in violation.orders.all()),
        *((each.done_on, "its emergency work") for each in violation.emergency_work.filter(set_aside=False)),
        *((day, "its notice") for day in violation.letters.sent().filter(kind=NOTICE).values_list("dated", flat=True)),
        *((each.happened_on, "the report that it was fixed") for each in violation.fixes.filter(struck=False)),
        *([(ended_on, "its last day")] if ended_on else []),
    ]
    if steps and began_on > (first := min(steps))[0]:
        raise Refused(f"The first day cannot be after {first[1]}, on {long_date(first[0])}.", field="began_on")
    if ended_on and offenses and ended_on < (last := max(offenses))[0]:
        raise Refused(f"The last day cannot be before {last[1]}, on {long_date(last[0])}.", field="ended_on")


def set_aside(violation: Violation, reason: str, *, on: date | None = None, actor: User, now: datetime) -> list[Order]:
    """Dismisses it and returns the orders that end with it. Call inside the case's lock."""
    violation.dismiss(reason, on or day_of(now))
    violation.save()
    log(violation, f"Violation {violation.number} dismissed", detail=reason, on=on, actor=actor, now=now)
    return wind_up(violation, list(violation.orders.filter(lifted_on=None)), on=on, actor=actor, now=now)


def wind_up(
    violation: Violation, ending: list[Order], *, on: date | None = None, actor: User, now: datetime
) -> list[Order]:
    """Call inside the case's lock, once it is closed."""
    holds.let_go(violation.hold, now)
    outbox.take_back(f"violation:{violation.pk}:")
    for order in ending:
        order.ended_with_violation = True
        orders.end(order, f"The violation is {violation.get_state_display().lower()}.", on=on, actor=actor, now=now)
    return ending


def reopen(violation: Violation, reason: str, *, on: date | None = None, actor: User, now: datetime) -> None:
    """Call inside the case's lock."""
    violation.go_back()
    violation.save()
    Hold.objects.filter(pk=violation.hold_id).update(lifted_on=None)
    log(violation, f"Violation {violation.number} opened again", detail=reason, on=on, actor=actor, now=now)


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
    if violation.pk:
        require_to_fit(violation, violation.began_on, violation.ended_on)
    violation.save()
    violation.responsible.set(facts.responsible)
    reason = f"Violation {violation.number} is open: {entry.title.lower()}."
    Hold.objects.filter(pk=violation.hold_id).update(reason=reason)


def _stated(violation: Violation) -> dict[str, str]:
    return {
        "Practice": f"{violation.title} ({violation.section})",
        "Description": violation.description,
        "First day": long_date(violation.began_on),
        "Permit": violation.permit.number if violation.permit else BLANK,
        "Responsible": listed(map(str, violation.responsible.all())) or BLANK,
    }
