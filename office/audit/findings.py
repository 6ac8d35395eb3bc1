"""Running the audit, and the findings that staff close with a note."""

import logging
from collections.abc import Callable, Iterator
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import clock
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.formatting import count
from cases.models import Case, Office
from cases.timeline import record
from office.audit import standings
from office.audit.checks import CHECKS
from office.audit.faults import Fault, Scope
from office.audit.tables import AuditFinding
from office.standing import storing
from office.standing.working_out import standing_of

log = logging.getLogger(__name__)


def audit_records(now: datetime) -> list[AuditFinding]:
    """Keeps what is new, and returns all that still holds and that staff have not closed."""
    found = {(name, fault.row): fault for name, check in CHECKS.items() for fault in check(Scope())}
    with transaction.atomic():
        known = set(AuditFinding.objects.values_list("check_name", "case", "row"))
        new = [
            AuditFinding(case_id=fault.case_id, check_name=name, row=row, text=fault.text, found_on=day_of(now))
            for (name, row), fault in found.items()
            if (name, fault.case_id, row) not in known
        ]
        AuditFinding.objects.bulk_create(new, ignore_conflicts=True)
        if new:
            storing.outdate(Q(pk__in=AuditFinding.objects.filter(closed_on=None).values("case")))
    standing = list(AuditFinding.objects.filter(closed_on=None).select_related("case"))
    return [_as_now(each, fault) for each in standing if (fault := found.get((each.check_name, each.row)))]


def audit_standings(now: datetime) -> Iterator[tuple[Case, str]]:
    """A stored standing that is wrong is marked to be worked out again."""
    for pk in list(Case.objects.exclude(opened_on=None).order_by("pk").values_list("pk", flat=True)):
        case = Case.objects.get(pk=pk)
        if any(standings.faults(case, standing_of(case, now), now)):
            with transaction.atomic():  # The case may only have been changing just then.
                case, now = Case.objects.select_for_update().get(pk=pk), max(now, clock.now())
                faults = list(standings.faults(case, standing_of(case, now), now))
                storing.outdate(Q(pk=pk))
            yield from ((case, text) for text in faults)


def audit_and_say(say: Callable[[str], object]) -> None:
    """For the end of an upgrade or a restore, which has succeeded whatever becomes of this."""
    if not Office.objects.filter(is_demo=settings.DEMO).exists():
        return
    try:
        found = audit_records(clock.now())
        storing.store_stale(clock.now())  # Or each page would work them all out, until the sweep had caught up.
    except Exception:
        log.exception("The audit could not finish")
        say("The audit could not finish. The log says why.")
    else:
        what = f"{count(len(found), 'record')} for staff to check, on Today" if found else "no contradictions"
        say(f"The audit found {what}.")


def close(finding: AuditFinding, *, note: str, actor: User, now: datetime) -> None:
    with working_on(finding.case, actor=actor, needs=DESK) as case:
        require_text(note, "Say what you found, and what was done about it.", field="note")
        if not case.audit_findings.filter(pk=finding.pk, closed_on=None).update(closed_on=day_of(now), note=note):
            raise Refused("This finding has already been closed.")
        record(case, "audit", "Audit finding closed", detail=f"{finding.text}\n{note}", actor=actor, now=now)


def _as_now(finding: AuditFinding, fault: Fault) -> AuditFinding:
    finding.text = fault.text
    return finding
