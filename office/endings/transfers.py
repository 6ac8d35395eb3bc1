"""A transfer ends one landowner's time on a case (195-8B(4)). The permit's duties pass to the next."""

from collections.abc import Mapping
from datetime import date, datetime

from accounts.models import User
from cases.access import DESK, REVIEWER, working_on
from cases.models import Case, Letter
from office.endings import settling
from office.endings.settling import Close, Keep, Refuse, Rule, Rules, Settlement
from office.standing.parts import assurances, fees
from office.standing.tasks import KINDS, Task
from ordinance.review import Kind
from permits.services.permit import transfers
from reviews.approval import Approval
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.services import decisions, drafts, permit_changes
from reviews.services.guards import acting_on
from reviews.services.lapses import settle as settle_lapses


def foresee_sale(application: Application, now: datetime) -> Settlement:
    """What stands in the way, and what the buyer would take over."""
    return settling.foresee(
        application.case, now, _sale(application), among=lambda each: not each.concerns(application)
    )


def verify(
    application: Application, *, approval: Approval, version: int | None = None, actor: User, now: datetime
) -> Letter:
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        settling.settle(application.case, now, _sale(application), among=lambda each: not each.concerns(application))
        return decisions.approve(application, approval=approval, version=version, actor=actor, now=now)


def foresee_passing(case: Case, now: datetime) -> Settlement:
    return settling.foresee(case, now, _passing(case))


def record_involuntary(
    case: Case, *, owner: Mapping[str, str], cause: str, on: date, actor: User, now: datetime
) -> Letter:
    """The law has already made it, so nothing refuses it."""
    settle_lapses(case, now)
    with working_on(case, actor=actor, needs=DESK) as case:
        for each in _pending(case, Kind.TRANSFER):
            permit_changes.end_overtaken(each, on=on, actor=actor, now=now)
        drafts.discard_former_owners(case, on)
        return transfers.record_involuntary(case, owner=owner, cause=cause, on=on, actor=actor, now=now)


def _sale(transfer: Application) -> Rules:
    """The seller's money is settled first, so that none of it passes to the buyer."""
    releases = _pending(transfer.case, Kind.PARTIAL_RELEASE)

    def other_application(task: Task) -> Rule:
        asked = any(task.concerns(each) for each in releases)
        return Refuse("Decide the request for a partial release, or have it withdrawn.") if asked else Keep()

    return {
        **_duties_pass(),
        "applications": other_application,
        fees.PAY: Refuse(),
        fees.REFUND: Refuse(),
        assurances.PROVIDE: Close(),  # The buyer provides the whole amount.
        assurances.RENEW: lambda task: Close() if task.part_of else Keep(),
        assurances.DRAW: Refuse(),
        assurances.DEMANDED: Refuse(),
        assurances.ASK_ATTORNEY: Refuse(),
    }


def _passing(case: Case) -> Rules:
    """Only the former owner's own request to transfer the permit ends."""
    overtaken = _pending(case, Kind.TRANSFER)

    def rule(task: Task) -> Rule:
        return Close() if any(task.concerns(each) for each in overtaken) else Keep()

    return dict.fromkeys((kind.subject for kind in KINDS.values()), rule)


def _duties_pass() -> Rules:
    return {kind.subject: Keep() for kind in KINDS.values()}


def _pending(case: Case, kind: Kind) -> list[Application]:
    return list(case.applications.filter(kind=kind, state__in=OPEN))
