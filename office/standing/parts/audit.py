"""What the audit found wrong in the record."""

from cases.access import DESK
from office.audit.checks import CHECKS
from office.audit.faults import Scope
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import TaskKind, Turn, task

LOOK = TaskKind("audit.look", Turn.OFFICE, DESK.staff, "Look into it")


def add(facts: Facts, standing: Standing) -> None:
    """Each is checked again, so that putting the record right ends its task."""
    for finding in facts.case.audit_findings.filter(closed_on=None):
        for fault in CHECKS[finding.check_name](Scope(facts.case.pk)):
            if fault.row == finding.row:
                standing.tasks.append(
                    task(LOOK, finding, f"Check the record. {fault.text}", finding.get_absolute_url())
                )
