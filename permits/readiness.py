"""What still stands between a permit and its issue, or its termination."""

from dataclasses import dataclass
from datetime import date

from cases.law import law
from cases.models import Case, Hold, Party
from cases.services.account import balance
from cases.words import dollars, listed
from ordinance.law import Entry
from permits.models import Permit, ReleaseFinding

FINAL_INSPECTION = "final_inspection"


@dataclass(frozen=True)
class Requirement:
    key: str
    title: str
    met: bool
    detail: str


def before_issue(case: Case, *, engineer_waived: bool, assurance_cents: int, held_cents: int = 0) -> list[Requirement]:
    """195-8B(1): the fee, the assurance, the responsible parties, and no hold."""
    owing, short = balance(case), assurance_cents - held_cents
    needed = [Party.Role.CONTRACTOR, *([] if engineer_waived else [Party.Role.ENGINEER])]
    named = {party.role for party in case.parties.filter(ended_on=None) if party.has_contact_details}
    unnamed = listed(f"the {role.label.lower()}" for role in needed if role not in named)
    held = f"{dollars(held_cents)} received." if assurance_cents else "None required."
    return [
        Requirement("fee", "Fees", owing <= 0, f"Pay {dollars(owing)}." if owing > 0 else "Nothing is due."),
        Requirement(
            "assurance", "Financial assurance", short <= 0, f"Provide {dollars(short)}." if short > 0 else held
        ),
        Requirement(
            "contacts",
            "Responsible parties",
            not unnamed,
            f"Give us the name, address and phone number of {unnamed}." if unnamed else "On file.",
        ),
        *(Requirement("hold", "Hold", False, hold.reason) for hold in _holds(case, Hold.Blocks.ISSUANCE)),
    ]


def issue_requirements(permit: Permit, today: date) -> list[Requirement]:
    found = before_issue(
        permit.case,
        engineer_waived=permit.engineer_waived,
        assurance_cents=permit.assurance_cents or 0,
        held_cents=permit.held_cents,
    )
    if permit.expires_on is None or permit.expires_on < today:
        found.append(Requirement("terms", "Expiry date", False, "The office must set one from your current schedule."))
    return found


@dataclass(frozen=True)
class ReleaseCondition:
    entry: Entry
    findings: list[ReleaseFinding]

    @property
    def status(self) -> str:
        return self.findings[-1].status if self.findings else "open"

    @property
    def settled(self) -> bool:
        return self.status in (ReleaseFinding.Status.MET, ReleaseFinding.Status.NOT_APPLICABLE)

    @property
    def is_inspection(self) -> bool:
        return self.entry.key == FINAL_INSPECTION


def release_conditions(permit: Permit) -> list[ReleaseCondition]:
    findings = list(permit.findings.select_related("actor").prefetch_related("evidence"))
    return [
        ReleaseCondition(entry, [finding for finding in findings if finding.condition == key])
        for key, entry in law().lists["release_conditions"].items()
    ]


def termination_obstacles(permit: Permit) -> list[str]:
    unmet = [f"{each.entry.title} is not settled." for each in release_conditions(permit) if not each.settled]
    return unmet + [f"Hold: {hold.reason}" for hold in _holds(permit.case, Hold.Blocks.TERMINATION)]


def _holds(case: Case, blocks: Hold.Blocks) -> list[Hold]:
    return list(case.holds.filter(blocks=blocks, lifted_on=None))
