"""What silence does (195-7F(1)(c), (2)(d), (3)(d)). Dates decide; this only records."""

from datetime import datetime

from accounts.models import Role
from cases.access import locked
from cases.clock import day_of
from cases.letters import issuing
from cases.models import Case
from cases.restore_pause import is_held
from cases.timeline import record
from ordinance.working_days import ONE_DAY
from permits.services.guards import settle_expiries
from reviews.letters.common import authorities, with_any_balance
from reviews.letters.outcomes import lapse_letter
from reviews.models import Application, ReviewPeriod
from reviews.services import periods
from reviews.services.staff_notices import tell_staff


def settle(case: Case, now: datetime) -> None:
    """Records every lapse and expiry that the date has already brought about."""
    if Application.objects.filter(case=case).past_due(day_of(now)).exists():
        with locked(case) as case:
            record_lapses(case, now)
    settle_expiries(case, now)


def record_lapses(case: Case, now: datetime) -> None:
    """Call inside the case's lock. A restored office may have answered in time, and lost only the record of it."""
    past_due = Application.objects.filter(case=case).past_due(day_of(now))
    if past_due and not is_held():
        for application in past_due:
            _lapse(application, now)


def _lapse(application: Application, now: datetime) -> None:
    case, due = application.case, application.clock.due_on
    periods.stop(application, due, ReviewPeriod.EndedBy.LAPSE)
    if application.silence_approves():
        application.deem_approved(due + ONE_DAY)
        application.legal_kind.grant_by_silence(application, due + ONE_DAY)
        summary = f"{application.name.capitalize()} approved by law"
    else:
        application.lapse(due + ONE_DAY)
        summary = f"Time ran out: the applicant may proceed without a {application.legal_kind.label.lower()}"
    record(case, application.state, summary, actor=None, now=now, on=due + ONE_DAY, shared=True)
    application.lapse_letter = issuing.issue(
        case,
        with_any_balance(lapse_letter(application), case),
        about=[application],
        also=authorities(application),
        actor=None,
        now=now,
    )
    application.save()
    tell_staff(application, "lapse_notice", now=now, also=(Role.ADMINISTRATOR,))
