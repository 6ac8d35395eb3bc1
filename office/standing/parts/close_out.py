"""What stands between a finished site and its termination letter."""

from collections.abc import Iterator

from django.urls import reverse

from accounts.models import Role
from cases.access import DESK, FIELD
from office.standing.facts import Facts
from office.standing.parts.permits import findings
from office.standing.shapes import Standing
from office.standing.tasks import Task, TaskKind, Turn, task
from permits.models import Permit, ReleaseFinding
from permits.readiness import AGREEMENT, ReleaseCondition, close_out_begun, conditions_among, termination_obstacles
from permits.services.assurances import attorney, ledger, releases
from reviews.models.application import OPEN

Status = ReleaseFinding.Status
PROVIDE = TaskKind("close_out.provide", Turn.APPLICANT, button="See the close-out checklist")
REVIEW = TaskKind("close_out.review", Turn.OFFICE, DESK.staff, "Record a finding", shared=True)
INSPECT = TaskKind("close_out.inspect", Turn.OFFICE, FIELD.staff, "Record a finding", shared=True)
BLOCKED = TaskKind("close_out.blocked", Turn.OFFICE, (Role.CLERK,), "See the close-out checklist", shared=True)
TERMINATE = TaskKind("close_out.terminate", Turn.OFFICE, (Role.CLERK,), "Close it out", shared=True)


def add(facts: Facts, standing: Standing) -> None:
    for permit in facts.permits:
        if permit.can_close_out and (found := facts.once(findings)[permit.pk]):
            standing.tasks += _tasks(facts, permit, found)


def obstacles(facts: Facts, permit: Permit, *, for_staff: bool = True) -> list[str]:
    """All that would refuse the termination. The checklist, Today and the ending itself ask this."""
    found = termination_obstacles(permit, facts.today)
    for due_on in permit.site_duties.filter(done_on=None).values_list("due_on", flat=True):
        facts.passed(due_on)
    for each in facts.applications:
        if each.about_permit_id == permit.pk and each.state in OPEN:
            found.append(f"The {each.name} is still under review. It must be decided or withdrawn first.")
    if (flag := attorney.obstacle(facts.case)) and _would_withhold(facts, permit):
        found.append(flag if for_staff else "The office must settle what is unpaid on the account.")
    return found


def _would_withhold(facts: Facts, permit: Permit) -> bool:
    usable = [each for each, _ in ledger.securing(permit) if not facts.passed(each.expires_on)]
    return bool(usable and releases.unpaid_items(facts.case))


def _tasks(facts: Facts, permit: Permit, found: list[ReleaseFinding]) -> Iterator[Task]:
    page, begun = reverse("close_out", args=[permit.number]), close_out_begun(found)
    conditions = conditions_among(found, permit)
    for each in conditions:
        title = each.entry.title.lower()
        if each.status == Status.SUBMITTED and (begun or not _recorded_here(facts, each)):
            text, path = (
                f"Close-out waits on us: {title}.",
                reverse("decide_condition", args=[permit.number, each.entry.key]),
            )
            kind = INSPECT if each.is_inspection else REVIEW
            yield task(kind, each.findings[-1], text, page, staff_path=path, part_of=[permit])
        elif each.status == Status.NOT_MET or (begun and not each.findings):
            yield task(PROVIDE, permit, f"Close-out: {title}.", page)
    if not all(each.settled for each in conditions):
        return
    if left := obstacles(facts, permit):
        told, start = obstacles(facts, permit, for_staff=False), f"Permit {permit.number} cannot be closed out yet."
        yield task(BLOCKED, permit, " ".join([start, *told]), page, staff_text=" ".join([start, *left]))
    else:
        text = f"The office will now terminate permit {permit.number}."
        yield task(TERMINATE, permit, text, page, staff_text="Release conditions are settled: close it out.")


def _recorded_here(facts: Facts, condition: ReleaseCondition) -> bool:
    """Recording an agreement puts its copy on the checklist, often years before anyone needs to look at it."""
    return condition.entry.key == AGREEMENT and facts.case.agreements.recorded().exists()
