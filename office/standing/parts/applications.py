"""Where each application stands, and what its review waits for."""

from collections.abc import Iterator
from datetime import date

from django.urls import reverse

from accounts.models import Role
from cases.formatting import long_date
from office.standing import statuses
from office.standing.facts import Facts
from office.standing.shapes import Item, Link, Standing
from office.standing.statuses import Status
from office.standing.tasks import DeadlineKind, Ref, Task, TaskKind, Turn, task
from ordinance.review import Kind
from ordinance.working_days import ONE_DAY
from reviews.models import Application, InformationRequest
from reviews.models.application import GRANTED

_REVIEWERS = (Role.REVIEWER,)
FINISH = TaskKind("applications.finish", Turn.APPLICANT, button="Continue")
DECIDE = TaskKind("applications.decide", Turn.OFFICE, _REVIEWERS, "Review", legal=True, deadline=DeadlineKind.REVIEW)
DECIDE_BY_TARGET = TaskKind("applications.target", Turn.OFFICE, _REVIEWERS, "Review", deadline=DeadlineKind.REVIEW)
ANSWER = TaskKind("applications.answer", Turn.APPLICANT, _REVIEWERS, "Answer the request")
AGENCY = TaskKind("applications.agency", Turn.OUTSIDE, _REVIEWERS, "Record the answer", shared=True)
BILL = TaskKind("applications.bill_contribution", Turn.OFFICE, _REVIEWERS, "Bill it")

State = Application.State


def add(facts: Facts, standing: Standing) -> None:
    asked: list[InformationRequest] = []
    if waiting := [each for each in facts.applications if each.state == State.WAITING]:
        asked += InformationRequest.objects.filter(application__in=waiting, told_on__isnull=False, answered_on=None)
    for application in facts.applications:
        if not application.submission_id and application.state != State.DRAFT:
            continue  # A draft that was discarded.
        state = facts.state_of_application(application)
        requests = [each for each in asked if each.application_id == application.pk]
        standing.items.append(_item(application, state, requests, facts))
        standing.tasks += _tasks(application, state, requests, facts)


def _tasks(application: Application, state: str, requests: list[InformationRequest], facts: Facts) -> Iterator[Task]:
    url, name, assignee = application.get_absolute_url(), application.name, application.assignee_id
    permit = [application.about_permit]
    if state == State.DRAFT:
        yield task(FINISH, application, f"Finish and submit the {name}.", url)
    elif state == State.IN_REVIEW:
        legal = application.has_legal_clock
        yield task(
            DECIDE if legal else DECIDE_BY_TARGET,
            application,
            f"Review the {name}, received {_day(application.received_on)}.",
            url,
            due=application.clock.due_on,
            silence=f"If we say nothing, {_silence(application)}." if legal else "",
            part_of=permit,
            assignee=assignee,
            listed_as=f"{'Review due' if legal else 'Our target'}: {name}",
        )
    elif state in GRANTED and _owes_contribution(application, facts):
        text = "Bill the contribution for the technical exemption, or find that none is due."
        yield task(BILL, application, text, reverse("add_contribution", args=[application.pk]), assignee=assignee)
    if days := [each.told_on for each in requests if not each.agency and each.told_on]:
        yield task(
            ANSWER,
            application,
            f"Answer our request of {long_date(max(days))} about the {name}.",
            reverse("answer", args=[application.pk]),
            part_of=permit,
            assignee=assignee,
            staff_text=f"The applicant has yet to answer our request of {long_date(max(days))} about the {name}.",
            staff_path=url,
        )
    for request in (each for each in requests if each.agency):
        yield task(
            AGENCY,
            request,
            f"{request.agency} has yet to answer our request of {_day(request.told_on)} about the {name}.",
            url,
            part_of=[application, *permit],
            who=request.agency,
            assignee=assignee,
            staff_path=reverse("agency_answer", args=[request.pk]),
        )


def _owes_contribution(application: Application, facts: Facts) -> bool:
    if application.kind != Kind.TECHNICAL_EXEMPTION or facts.case.publicly_funded:
        return False
    return application.contribution_is_unsettled


def _item(application: Application, state: str, requests: list[InformationRequest], facts: Facts) -> Item:
    later = [each for each in facts.applications if each.pk > application.pk and each.state != State.WITHDRAWN]
    refiled = any(each.revises_id == application.pk for each in later)
    if application.struck_on:
        shown = len(facts.applications) == 1
    elif application.about_permit_id:  # Once decided, a change shows in its permit.
        shown = application.is_open or (state == State.DISAPPROVED and not later)
    else:
        shown = not (application.permit_id or application.shoreland_permit_id)
    can_refile = state == State.DISAPPROVED and not refiled
    return Item(
        Ref.to(application),
        f"{application.legal_kind.label} application",
        application.get_absolute_url(),
        state,
        _status(application, state),
        _words(application, state, requests, facts),
        may_work=_is_a_permit_by_law(application, state),
        shown=shown,
        action=Link("Revise and file again", reverse("refile", args=[application.pk])) if can_refile else None,
    )


def _is_a_permit_by_law(application: Application, state: str) -> bool:
    """From midnight until the lapse is recorded, when its permit takes over."""
    return application.kind == Kind.PERMIT and state == State.DEEMED_APPROVED and not application.permit_id


def _status(application: Application, state: str) -> Status:
    status = statuses.STATUSES[state]
    if state == State.APPROVED:
        return status._replace(label=application.legal_kind.approved_status, tone="good")
    return status._replace(label="Entered by mistake") if application.struck_on else status


def _words(application: Application, state: str, requests: list[InformationRequest], facts: Facts) -> str:
    if state == State.DRAFT:
        return "Not sent yet. Review starts when it is submitted."
    due = application.clock.due_on
    decided = long_date(application.decided_on or due + ONE_DAY)
    match state:
        case State.IN_REVIEW if not application.has_legal_clock:
            unapproved = "It is not approved until the office says so in writing."
            return f"The office aims to answer by {long_date(due)}. {unapproved}"
        case State.IN_REVIEW if facts.passed(due):
            return (
                f"An answer was due by {long_date(due)}. The office is checking its restored records for what it sent."
            )
        case State.IN_REVIEW:
            return f"The office must answer by the end of {long_date(due)}. If it does not, {_silence(application)}."
        case State.WAITING:
            asked = _day(max((each.told_on for each in requests if each.told_on), default=None))
            return f"The office asked for more information on {asked}. The review starts over once it has the answer."
        case State.APPROVED | State.DEEMED_APPROVED if application.permit:
            how = "Approved by law" if state == State.DEEMED_APPROVED else "Approved"
            return f"{how} on {decided}. Permit {application.permit.number} says where the work stands."
        case State.APPROVED if application.about_permit_id or application.shoreland_permit_id:
            return f"Approved on {decided}."
        case State.APPROVED if application.kind == Kind.APPLICABILITY_EXEMPTION:
            return f"Approved on {decided}. The letter says what the project is exempt from. All else still applies."
        case State.APPROVED:
            return f"{_status(application, state).label} on {decided}. This is not a permit to disturb the ground."
        case State.DISAPPROVED:
            return f"Disapproved on {decided}. The letter gives the reasons and says how to appeal."
        case State.DEEMED_APPROVED:
            work = " Work may go ahead under the general conditions." * _is_a_permit_by_law(application, state)
            return f"The office did not answer in time, so it was approved by law on {decided}.{work}"
        case State.LAPSED:
            return f"Time ran out, so from {decided} the project may go on without it. Nothing was approved."
        case State.REVERSED:
            return "The Board of Appeals reversed its approval."
        case _ if application.struck_on:
            return f"The office entered this by mistake, and struck it on {decided}."
        case _:
            return f"Withdrawn on {decided}."


def _silence(application: Application) -> str:
    return "it is approved by law" if application.silence_approves() else "the project may go on without it"


def _day(day: date | None) -> str:
    return long_date(day) if day else ""
