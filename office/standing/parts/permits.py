"""Where each permit stands, and what it waits for. Its fee and its assurance are other parts' tasks."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse

from accounts.models import Role
from cases.access import DESK
from cases.formatting import long_date
from cases.law import law
from office.standing import statuses
from office.standing.facts import Facts
from office.standing.shapes import Item, Link, Standing
from office.standing.tasks import DeadlineKind, Ref, Task, TaskKind, Turn, task
from ordinance.review import Kind, last_day_to_amend
from permits.dues import Dues, dues_of
from permits.models import Permit, ReleaseFinding, ShorelandPermit
from permits.readiness import Requirement, close_out_begun, issue_requirements
from permits.services import shoreland
from reviews.models.application import OPEN
from reviews.services.expiry_watch import REMIND_AT

State = Permit.State
ISSUE = TaskKind("permits.issue", Turn.OFFICE, DESK.staff, "Issue the permit", shared=True)
SET_TERMS = TaskKind("permits.set_terms", Turn.OFFICE, (Role.REVIEWER,), "Set the terms", shared=True)
CONTACTS = TaskKind("permits.contacts", Turn.APPLICANT, button="Add them")
HOLD = TaskKind("permits.hold", Turn.APPLICANT, button="See what is needed")
INSTRUMENT = TaskKind("permits.instrument", Turn.APPLICANT, button="Add the recorded copy")
EXPIRY = TaskKind(
    "permits.expiry", Turn.APPLICANT, DESK.staff, "Ask for more time", deadline=DeadlineKind.PERMIT_EXPIRY
)
EXPIRY_IN_REVIEW = TaskKind(
    "permits.expiry_in_review", Turn.OFFICE, (Role.REVIEWER,), deadline=DeadlineKind.PERMIT_EXPIRY, shared=True
)
WIND_UP = TaskKind("permits.wind_up", Turn.APPLICANT, DESK.staff, "See the close-out checklist")
_UNISSUED = "The application is approved, but work may not start until the permit is issued."


def add(facts: Facts, standing: Standing) -> None:
    for permit in facts.permits:
        state = facts.state_of_permit(permit)
        standing.items.append(_item(facts, permit, state))
        standing.tasks += _tasks(facts, permit, state)
    for each in facts.case.shoreland_permits.all() if any(a.shoreland_permit_id for a in facts.applications) else ():
        _add_shoreland(facts, each, standing)


def findings(facts: Facts) -> dict[int, list[ReleaseFinding]]:
    """By permit. Ask through `facts.once`."""
    found: dict[int, list[ReleaseFinding]] = {permit.pk: [] for permit in facts.permits}
    for each in ReleaseFinding.objects.filter(permit__in=found):
        found[each.permit_id].append(each)
    return found


def _dues(facts: Facts) -> Dues:
    return dues_of(facts.case)


def _item(facts: Facts, permit: Permit, state: str) -> Item:
    expires, ended = (f" on {long_date(day)}" if day else "" for day in (permit.expires_on, permit.ended_on))
    may_work, action = False, None
    match state:
        case State.APPROVED:
            text = _UNISSUED
        case State.ACTIVE if facts.passed(permit.expires_on):
            text = (
                f"On our record its time ran out{expires}. That record was restored from a backup and may lack an "
                "extension, so the permit is not marked as expired. Ask the office before disturbing more ground."
            )
        case State.ACTIVE:
            may_work, text = True, "Approved by law, so work may go ahead. The office has yet to set its expiry date."
            if permit.expires_on:
                text = f"Work may go ahead under its conditions until the end of {long_date(permit.expires_on)}."
            if not close_out_begun(facts.once(findings)[permit.pk]):
                action = Link("Work finished? Close out the permit", reverse("close_out", args=[permit.number]))
        case State.EXPIRED:
            text = f"Its time ran out{expires}. No more ground may be disturbed, and the site must still be maintained."
        case State.REVOKED:
            text = "All construction must stop, and the site must be stabilized and maintained."
        case State.TERMINATED:
            text = f"All conditions were met, and the permit was closed{ended}."
        case _:
            text = f"Voided{ended}. It allows no work."
    status = statuses.of_permit(state)
    return Item(Ref.to(permit), permit.name, permit.get_absolute_url(), state, status, text, may_work, action=action)


def _tasks(facts: Facts, permit: Permit, state: str) -> Iterator[Task]:
    terms = reverse("set_terms", args=[permit.number])
    if state == State.APPROVED:
        facts.passed(permit.expires_on)
        needed = issue_requirements(permit, facts.today, facts.once(_dues))
        if any(each.key == "terms" for each in needed):
            text = f"The office must set the expiry date of permit {permit.number}."
            staff_text = f"Set the expiry date of permit {permit.number}."
            yield task(SET_TERMS, permit, text, permit.get_absolute_url(), staff_text=staff_text, staff_path=terms)
        yield from _before_issue(permit, needed, reverse("issue_permit", args=[permit.number]))
    elif state == State.ACTIVE and not permit.expires_on:
        text = f"The office has yet to set the expiry date of permit {permit.number}, and any assurance."
        staff_text = f"Permit {permit.number} was approved by law: set its expiry date and any assurance."
        yield task(SET_TERMS, permit, text, permit.get_absolute_url(), staff_text=staff_text, staff_path=terms)
    elif state == State.ACTIVE:
        yield _expiry(facts, permit)
    elif state in (State.EXPIRED, State.REVOKED) and not close_out_begun(facts.once(findings)[permit.pk]):
        text = f"Stabilize the site and close out permit {permit.number}"
        text += ", or apply to amend it." if state == State.EXPIRED else "."
        yield task(WIND_UP, permit, text, reverse("close_out", args=[permit.number]))


def _before_issue(permit: Permit | ShorelandPermit, needed: list[Requirement], issue_at: str) -> Iterator[Task]:
    page = permit.get_absolute_url()
    for each in (each for each in needed if not each.met):
        if each.key == "contacts":
            yield task(CONTACTS, permit, each.detail, reverse("people", args=[permit.case.number]))
        elif each.key == "hold":
            yield task(HOLD, permit, f"Permit {permit.number} is on hold: {each.detail}", page)
        elif each.key == "instrument":
            text = f"{each.title}: {each.detail}"
            yield task(INSTRUMENT, permit, text, reverse("record_instrument", args=[permit.number]))
    if all(each.met for each in needed):
        text = f"The office has all that it needs to issue permit {permit.number}."
        staff_text = f"Permit {permit.number} is ready to issue."
        yield task(ISSUE, permit, text, page, staff_text=staff_text, staff_path=issue_at)


def _expiry(facts: Facts, permit: Permit) -> Task:
    assert permit.expires_on
    kind, page, last_day = EXPIRY, permit.get_absolute_url(), last_day_to_amend(permit.expires_on, law())
    text, path = f"{permit.name} runs through {long_date(permit.expires_on)}. ", page
    about_it = (each for each in facts.applications if each.about_permit_id == permit.pk)
    if any(each.kind == Kind.AMENDMENT and each.state in OPEN for each in about_it):
        kind, text = EXPIRY_IN_REVIEW, f"{text}An amendment is under review."
    else:
        text += f"The last day to ask for more time {'was' if facts.passed(last_day) else 'is'} {long_date(last_day)}."
        path = reverse("apply_for_amendment", args=[permit.number])
    return task(
        kind,
        permit,
        text,
        path,
        due=permit.expires_on,
        silence="After that, no more ground may be disturbed under it.",
        from_on=permit.expires_on - timedelta(days=max(REMIND_AT)),
        listed_as=f"Permit {permit.number} expires",
        staff_path=page,
    )


def _add_shoreland(facts: Facts, permit: ShorelandPermit, standing: Standing) -> None:
    issued = permit.state == ShorelandPermit.State.ISSUED
    if issued and permit.issued_on:
        status = statuses.ACTIVE._replace(label="Issued")
        text = f"Issued on {long_date(permit.issued_on)}. The work may go ahead."
    elif permit.state == ShorelandPermit.State.APPROVED:
        status, text = statuses.UNISSUED, _UNISSUED
        needed = shoreland.requirements(permit, facts.once(_dues))
        standing.tasks += _before_issue(permit, needed, reverse("issue_shoreland_permit", args=[permit.number]))
    else:
        status, text = statuses.VOID, "It is void, and allows no work."
    title = f"Shoreland permit {permit.number}"
    standing.items.append(Item(Ref.to(permit), title, permit.get_absolute_url(), permit.state, status, text, issued))
