"""The steps that every review service starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import Who, is_party, working_on
from cases.formatting import long_date
from cases.models import Case
from reviews.models import Application
from reviews.services.lapses import settle

State = Application.State


@contextmanager
def acting_on(application: Application, *, actor: User, now: datetime, needs: Who) -> Iterator[Application]:
    """Commits any lapse first, so that a refusal cannot undo it. Then locks the case and reloads."""
    settle(application.case, now)
    with working_on(application.case, actor=actor, needs=needs) as case:
        yield case.applications.get(pk=application.pk)


def require_open(application: Application) -> None:
    if application.state in (State.DEEMED_APPROVED, State.LAPSED):
        result = "is approved by law" if application.silence_approves() else "has lapsed"
        raise Refused(f"The review period ended on {long_date(application.clock.due_on)}. The application {result}.")
    if not application.is_open:
        raise Refused(f"This application is not under review. Its status is: {application.get_state_display()}.")


def require_open_or_own_draft(application: Application, actor: User) -> None:
    """A draft is the applicant's alone, even on a case that staff can see."""
    if not (application.state == State.DRAFT and is_party(actor, application.case)):
        require_open(application)


def require_version(application: Application, version: int | None) -> None:
    """`version` is the one that the reviewer's page showed, so that nobody rules on plans they have not seen."""
    if version is not None and version != (latest := application.filed.version):
        raise Refused(f"Version {latest} came in after you opened this page. Look at what changed first.")


def require_undecided(application: Application) -> None:
    require_open(application)
    if application.unsent_decision():
        raise Refused("A decision is waiting in the print tray. Record it as sent, or take it back first.")


def is_applying(case: Case) -> bool:
    return case.applications.filter(kind="permit", state__in=("draft", "in_review", "waiting")).exists()
