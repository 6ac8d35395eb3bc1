"""Warns the holder and the office before a bond or letter of credit expires, and again once it has."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from django.db.models import Q, QuerySet

from accounts.models import Role
from cases import outbox
from cases.access import locked, staff_on
from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Case
from cases.timeline import record
from permits.letters.assurances import expiry_facts, say
from permits.models import Assurance
from permits.services.assurances import ledger

_EXPIRED = -1


def warning_days() -> list[int]:
    return [int(law().figures[f"assurance_{step}_warning"].value) for step in ("first", "second", "last")]


def warning_due(expires_on: date, today: date) -> int | None:
    """The latest warning whose day has come, in days before expiry."""
    return min((days for days in (*warning_days(), _EXPIRED) if (expires_on - today).days <= days), default=None)


def expiring(today: date) -> QuerySet[Assurance]:
    last_day = today + timedelta(days=max(warning_days()))
    return Assurance.objects.filter(state__in=Assurance.OPEN, expires_on__lte=last_day)


def cases_due(today: date) -> Iterable[Case]:
    return Case.objects.filter(pk__in=_unwarned(today).values("case"))


def attend(case: Case, now: datetime) -> None:
    with locked(case) as case:
        for assurance in _unwarned(day_of(now)).filter(case=case):
            _warn(assurance, now)


def _unwarned(today: date) -> QuerySet[Assurance]:
    due = Q()
    for days in (*warning_days(), _EXPIRED):
        due |= Q(expires_on__lte=today + timedelta(days=days)) & (Q(warned_at_days=None) | Q(warned_at_days__gt=days))
    return expiring(today).filter(due)


def _warn(assurance: Assurance, now: datetime) -> None:
    """Only the latest warning that is due: a computer left off for a month sends one, not three."""
    case, expires_on = assurance.case, assurance.expires_on
    assert expires_on
    assurance.warned_at_days = warning_due(expires_on, day_of(now))
    assurance.save()
    ledger.take_back_warnings(assurance)
    facts = expiry_facts(assurance, day_of(now))
    summary = f"Financial assurance {facts['tense']} {long_date(expires_on)}"
    record(case, "assurance_expiring", summary, detail=str(assurance), actor=None, now=now, shared=True)
    if case.owner and not assurance.offered_for_id:
        assurance.warnings.add(issue(case, say("assurance_expiring", **facts), actor=None, now=now))
    outbox.tell(
        staff_on(case, Role.CLERK, Role.REVIEWER),
        say("assurance_expiring_staff", case=case.number, project=case.name, **facts),
        case=case,
        now=now,
        for_staff=True,
        key=f"{ledger.warning_key(assurance)}{expires_on}:{assurance.warned_at_days}",
        true_through=None if facts["expired"] else expires_on,
    )
