"""What a ruling of the Board of Appeals does to an application (195-13C). Call inside the case's lock."""

from collections.abc import Sequence
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.timeline import record
from reviews.approval import Approval
from reviews.models import Application
from reviews.services import change_effects
from reviews.services.effects import carry_out


def reverse_disapproval(
    application: Application, *, conditions: Sequence[str] = (), actor: User, now: datetime
) -> None:
    """The application stands approved. A permit goes on to issuance once a reviewer has set its terms."""
    application, on = Application.objects.get(pk=application.pk), day_of(now)
    if application.state != Application.State.DISAPPROVED:
        raise Refused(f"This application is not disapproved. Its status is: {application.get_state_display()}.")
    approval = Approval(conditions=list(conditions), issue_when_ready=False)
    if application.legal_kind.changes_a_permit:
        approval = change_effects.as_requested(application, approval)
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
    summary = f"{application.name.capitalize()} approved on appeal"
    record(application.case, "approved", summary, detail="\n".join(conditions), actor=actor, now=now, shared=True)
    carry_out(application, decision, on=on, actor=actor, now=now)
