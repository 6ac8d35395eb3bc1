"""What is owed on the account, either way."""

from django.urls import reverse

from accounts.models import Role
from cases.formatting import dollars
from cases.services.fees import account
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import TaskKind, Turn, task
from ordinance.review import Kind
from permits.models import Permit

PAY = TaskKind("fees.pay", Turn.APPLICANT, (Role.CLERK,), "See the fees")
REFUND = TaskKind("fees.refund", Turn.OFFICE, (Role.CLERK,), "Refund", shared=True)


def add(facts: Facts, standing: Standing) -> None:
    case = facts.case
    if not (due := account.due(case)):
        return
    path, amount = reverse("account", args=[case.number]), dollars(abs(due))
    if due < 0:
        text, ours = f"We hold {amount} more than we have charged.", f"Refund the {amount} that was overpaid."
        standing.tasks.append(task(REFUND, case, text, path, cents=-due, staff_text=ours))
        return
    waiting = [each for each in facts.permits if each.state == Permit.State.APPROVED]
    changes = [each for each in facts.applications if each.is_open and each.kind in (Kind.AMENDMENT, Kind.TRANSFER)]
    unapproved = f"The {changes[0].name} cannot be approved until it is paid." if changes else ""
    standing.tasks.append(
        task(
            PAY,
            case,
            f"Pay {amount}.",
            path,
            silence="The permit waits for it." if waiting else unapproved,
            part_of=[*waiting, *changes],
            cents=due,
            staff_text=f"{amount} is due.",
        )
    )
