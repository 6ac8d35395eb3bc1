"""What still stands between a permit and its issue, or its termination."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases.formatting import dollars, listed, sentence
from cases.law import law
from cases.models import Case, Hold, Party
from cases.request_cache import asked_once
from ordinance.law import Entry
from permits.dues import Dues, dues_of
from permits.models import Permit, ReleaseFinding
from permits.models.bmps import Agreement, Practice
from permits.models.construction import Repair, SiteNotice
from permits.models.permit import assurance_owed

VERIFICATION, PLANTINGS, FINAL_INSPECTION, AGREEMENT = "verification", "plantings", "final_inspection", "agreement"


@dataclass(frozen=True)
class Requirement:
    key: str
    title: str
    met: bool
    detail: str


def before_issue(case: Case, *, engineer_waived: bool, assurance_cents: int, held_cents: int = 0) -> list[Requirement]:
    return _before_issue(dues_of(case), engineer_waived, assurance_cents, held_cents)


def _before_issue(dues: Dues, engineer_waived: bool, assurance_cents: int, held_cents: int) -> list[Requirement]:
    """195-8B(1): the fee, the assurance, the responsible parties, and no hold."""
    owing, short = dues.cents, assurance_owed(assurance_cents, held_cents)
    needed = [Party.Role.CONTRACTOR, *([] if engineer_waived else [Party.Role.ENGINEER])]
    unnamed = listed(f"the {role.label.lower()}" for role in needed if role not in dues.named)
    held = f"{dollars(held_cents)} received." if assurance_cents else "None required."
    return [
        Requirement("fee", "Fees", owing <= 0, f"Pay {dollars(owing)}." if owing > 0 else "Nothing is due."),
        Requirement("assurance", "Financial assurance", not short, f"Provide {dollars(short)}." if short else held),
        Requirement(
            "contacts",
            "Responsible parties",
            not unnamed,
            f"Give us the name, address and phone number of {unnamed}." if unnamed else "On file.",
        ),
        *(Requirement("hold", "Hold", False, reason) for reason in dues.holds),
    ]


def issue_requirements(permit: Permit, today: date, dues: Dues | None = None) -> list[Requirement]:
    found = _before_issue(
        dues or dues_of(permit.case), permit.engineer_waived, permit.assurance_cents or 0, permit.held_cents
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


def condition_entries() -> dict[str, Entry]:
    """Every condition that a site can have, in the checklist's order."""
    entries: dict[str, Entry] = {}
    for key, entry in law().lists["release_conditions"].items():
        entries |= {key: entry, **(law().lists["planting_conditions"] if key == VERIFICATION else {})}
    return entries


def practices_of(permit: Permit) -> QuerySet[Practice]:
    """Those built under this permit. One that names no permit goes with the last of the case's permits to close."""
    ended = (Permit.State.TERMINATED, Permit.State.VOID)
    others = Permit.objects.filter(case=OuterRef("case")).exclude(pk=permit.pk).exclude(state__in=ended)
    unplaced = Q(permit=None) | Q(permit__state=Permit.State.VOID)
    mine = Q(permit=permit) | Q(unplaced, ~Exists(others), state=Practice.State.PLANNED)
    return Practice.objects.filter(mine, case=permit.case_id).exclude(state=Practice.State.REMOVED)


def unrecorded_agreement(permit: Permit) -> Agreement | None:
    """One that the office has seen and that this permit waits for. An addendum for another phase is not."""
    agreement = Agreement.objects.unrecorded().filter(case=permit.case_id, steps__isnull=False).first()
    if agreement and agreement.adds_to_id and (covered := agreement.covered()).exists():
        elsewhere = covered.filter(state=Practice.State.PLANNED).exclude(pk__in=practices_of(permit))
        return None if elsewhere.count() == covered.count() else agreement
    return agreement


@asked_once
def agreement_obstacle(permit: Permit) -> str:
    """Why the recorded agreement cannot count as in hand. A case may have none on the portal, as an imported one."""
    if agreement := unrecorded_agreement(permit):
        first = "It is approved." if agreement.state == Agreement.State.APPROVED else "It must be approved first."
        return f"The {agreement.name} is not recorded yet. {first}"
    left_out = practices_of(permit).filter(agreement=None, older_agreement="")
    if Agreement.objects.recorded().filter(case=permit.case_id).exists() and (names := listed(map(str, left_out))):
        return f"The recorded agreement leaves out {names}, so it needs an addendum."
    return ""


def agreement_needed(permit: Permit) -> str:
    """Why the recorded agreement cannot be set aside: every permanent practice needs one (195-12A)."""
    bare = practices_of(permit).filter(older_agreement="").exclude(agreement__state=Agreement.State.RECORDED)
    names = listed(map(str, bare))
    return names and f"A recorded maintenance agreement is required for {names} ({law().cite('agreement')})."


@asked_once
def release_conditions(permit: Permit) -> list[ReleaseCondition]:
    return conditions_among(list(permit.findings.select_related("actor").prefetch_related("evidence")), permit)


def close_out_begun(findings: Iterable[ReleaseFinding]) -> bool:
    """The agreement alone does not show it, since that is often recorded before work starts."""
    return any(each.condition != AGREEMENT for each in findings)


def conditions_among(findings: list[ReleaseFinding], permit: Permit) -> list[ReleaseCondition]:
    has_plantings = permit.is_open and practices_of(permit).filter(plantings=True).exists()
    planted = has_plantings or any(each.condition == PLANTINGS for each in findings)
    return [
        ReleaseCondition(entry, [finding for finding in findings if finding.condition == key])
        for key, entry in condition_entries().items()
        if planted or key != PLANTINGS
    ]


def termination_obstacles(permit: Permit, today: date) -> list[str]:
    conditions = release_conditions(permit)
    unmet = [f"{each.entry.title} is not settled." for each in conditions if not each.settled]
    agreement = next(each.status for each in conditions if each.entry.key == AGREEMENT)
    if agreement == ReleaseFinding.Status.MET and (since := agreement_obstacle(permit)):
        unmet.append(since)
    if agreement == ReleaseFinding.Status.NOT_APPLICABLE and (since := agreement_needed(permit)):
        unmet.append(since)
    repairs = Repair.objects.filter(inspection__case=permit.case_id, done_at=None, inspection__strike=None)
    unmet += [f"A repair is not recorded as done. {sentence(str(repair))}" for repair in repairs]
    for duty in permit.site_duties.filter(done_on=None, due_on__lt=today):
        unmet.append(f"An overdue duty is not recorded as done. {sentence(str(duty))}")
    if permit.site_notices.filter(kind=SiteNotice.Kind.DRAIN_TILE, answered_on=None).exists():
        unmet.append("The office has not answered a notice that drain tile was uncovered.")
    holds = permit.case.holds.filter(blocks=Hold.Blocks.TERMINATION, lifted_on=None)
    return unmet + [f"Hold: {sentence(hold.reason)}" for hold in holds]
