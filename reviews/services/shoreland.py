"""Deciding a shoreland application. Call inside the case's lock."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.formatting import listed
from cases.law import law
from ordinance.shoreland import Outcome
from permits.services import shoreland as permits
from reviews import slips
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.models import Application, Decision
from reviews.shoreland_answers import lot_rows, relies_on_existing, surface_rows
from reviews.versions import plans_of


def check(application: Application, approval: Approval) -> None:
    found = assess(application)
    if not (finding := found.scope.shoreland):
        raise Refused("The application needs the lot's area and surfaces first.")
    if impossible := slips.over_the_lot(found.answers):
        raise Refused(impossible)
    if finding.outcome is Outcome.NOT_APPLICABLE:
        raise Refused(
            "The shoreland limits do not reach this lot, so it needs no permit. Ask the applicant to withdraw."
        )
    if finding.outcome is Outcome.OVER_LIMIT:
        limit = law().figures["shoreland_maximum"]
        raise Refused(
            f"At {finding.percent_text}, the lot is over the {limit} that a permit can allow ({limit.section})."
        )
    if missing := found.missing_documents:
        raise Refused(f"The application still lacks: {listed(each.entry.title.lower() for each in missing)}.")
    if relies_on_existing(found) and not found.answers.existing_work:
        raise Refused("The application must say what is being done to the lawful existing surfaces.")
    if relies_on_existing(found) and not approval.setbacks_confirmed:
        message = f"Confirm the lawful baseline and the setbacks ({law().cite('shoreland_existing')})."
        raise Refused(message, field="setbacks_confirmed")


def grant(application: Application, decision: Decision, *, on: date, actor: User, now: datetime) -> None:
    case, found = application.case, assess(application, filed=decision.submission)
    approval = Approval.model_validate(decision.approval)
    permit = application.shoreland_permit = case.shoreland_permits.create(
        number=f"{case.number}-S{case.shoreland_permits.count() + 1}",
        allows=[[label, text] for label, text in (*lot_rows(found), *surface_rows(found)) if text],
        conditions=approval.conditions,
        needs_instrument=bool(found.scope.shoreland and found.scope.shoreland.has_treated_surface),
        approved_on=on,
    )
    permit.plans.set(plans_of(decision.submission))
    application.save()
    if approval.issue_when_ready and all(each.met for each in permits.requirements(permit)):
        permits.issue(permit, actor=actor, now=now)
