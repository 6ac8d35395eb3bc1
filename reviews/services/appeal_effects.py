"""What a ruling of the Board of Appeals does to an application (195-13C). Call inside the case's lock."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.timeline import record
from permits.models import Permit
from reviews.approval import Approval
from reviews.models import Application, ReviewPeriod
from reviews.models.application import GRANTED
from reviews.services import periods
from reviews.services.notice_effects import carry_out

State = Application.State


def other_tries(application: Application) -> list[Application]:
    """The earlier and later filings of the same thing, each made after the one before it was disapproved."""
    alike = application.case.applications.filter(kind=application.kind, about_permit=application.about_permit_id)
    lines: list[list[Application]] = []
    for each in alike.exclude(state=State.WITHDRAWN):
        line = next((line for line in lines if each.revises_id in [earlier.pk for earlier in line]), None)
        if not line and lines and not each.about_permit_id and lines[-1][-1].state == State.DISAPPROVED:
            line = lines[-1]  # Filed afresh, and not through "Revise and file again".
        if line:
            line.append(each)
        else:
            lines.append([each])
    return [each for line in lines if application in line for each in line if each != application]


def is_granted(application: Application) -> bool:
    return application.state in GRANTED and not (application.permit and application.permit.state == Permit.State.VOID)


def reverse_disapproval(
    application: Application, *, conditions: Sequence[str], grants: bool, on: date, actor: User, now: datetime
) -> None:
    """The application stands approved. If it `grants`, a permit goes on to issuance once its terms are set."""
    if application.state != State.DISAPPROVED:
        raise Refused(f"This application is not disapproved. Its status is: {application.get_state_display()}.")
    approval = Approval(conditions=list(conditions), issue_when_ready=False)
    approval = application.legal_kind.as_requested(application, approval)
    disapproved = application.decisions.exclude(effective_on=None).last()
    decision = application.decisions.create(
        submission=disapproved.submission if disapproved else application.filed,
        approves=True,
        approval=approval.model_dump(mode="json"),
        decided_by=actor,
        effective_on=on,
    )
    application.approve_on_appeal(on)
    application.save()
    summary, detail = f"{application.name.capitalize()} approved on appeal", "\n".join(conditions)
    record(application.case, "approved", summary, detail=detail, on=on, actor=actor, now=now, shared=True)
    if grants:
        carry_out(application, decision, on=on, actor=actor, now=now)


def restore_disapproval(application: Application, *, decided_on: date) -> None:
    application.decisions.filter(approves=True, letter=None).update(effective_on=None)
    application.restore_disapproval(decided_on)
    application.permit = application.shoreland_permit = None
    application.save()


def close_as_moot(application: Application, why: str, *, on: date, actor: User, now: datetime) -> None:
    """So that silence cannot grant what is no longer sought."""
    on = max(on, application.period.received_on) if application.period else on
    periods.stop(application, on, ReviewPeriod.EndedBy.WITHDRAWAL)
    application.withdraw(on)
    application.save()
    if application.submission_id:
        summary = f"{application.name.capitalize()} closed"
        record(application.case, "withdrawn", summary, detail=why, on=on, actor=actor, now=now, shared=True)
