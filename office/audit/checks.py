"""Every check, by the name under which its findings are stored. Each asks a few questions of the whole office."""

from office.audit import clocks, money, permits, sites
from office.audit.faults import Check

CHECKS: dict[str, Check] = {
    check.__name__: check for subject in (clocks, permits, money, sites) for check in subject.CHECKS
}
