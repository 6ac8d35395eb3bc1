"""Withdrawing an application. Its review and its unsent notices end with it, and what is owed either way stays."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from accounts.models import User
from cases.access import APPLICANT_OR_DESK, is_party
from office.endings import settling
from office.endings.settling import Close, Keep, Rules, Settlement
from office.standing.parts.letters import PRINTED
from office.standing.tasks import KINDS, Task
from reviews import slips
from reviews.models import Application
from reviews.services import filing
from reviews.services.guards import acting_on


def foresee(application: Application, now: datetime) -> Settlement:
    return settling.foresee(application.case, now, _rules(), among=_bears_on(application))


def withdraw(application: Application, *, confirmed: bool = False, actor: User, now: datetime, **details: Any) -> None:
    """`details` are as for `filing.withdraw`."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        found = settling.settle(application.case, now, _rules(), among=_bears_on(application))
        doubts = []
        if not is_party(actor, application.case) and any(each.kind == PRINTED for each in found.closed):
            doubts.append("A notice on it has been printed. If that went out, record it in the tray first.")
        with slips.asking_once(doubts, confirmed=confirmed):
            filing.withdraw(application, **details, confirmed=confirmed, actor=actor, now=now)


def _rules() -> Rules:
    """An applicant may always withdraw, so nothing refuses it."""
    return {**{kind.subject: Keep() for kind in KINDS.values()}, "applications": Close(), "letters": Close()}


def _bears_on(application: Application) -> Callable[[Task], bool]:
    """Its fee and the agreement that came with it belong to the whole case."""
    return lambda task: (
        task.concerns(application) or task.kind.subject == "fees" or task.about.model == "permits.Agreement"
    )
