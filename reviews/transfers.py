"""What the office must verify before a voluntary transfer (195-8B(4)(a)). It covers every open permit on the case."""

from typing import Any

from django.db.models import QuerySet, Sum

from cases.formatting import dollars
from cases.models import Case, Party
from cases.services.fees.account import due
from permits.models import Assurance
from permits.models.permit import assurance_owed
from permits.readiness import Requirement
from permits.services.permit.transfers import People
from reviews.answers import Answers


def new_people(answers: Answers) -> People:
    return {
        Party.Role.OWNER: answers.new_owner.model_dump(),
        Party.Role.CONTRACTOR: answers.new_contractor.model_dump(),
        Party.Role.ENGINEER: answers.new_engineer.model_dump(),
    }


def transfer_requirements(case: Case, answers: Answers) -> list[Requirement]:
    people, permits, owing = new_people(answers), _open_permits(case), due(case)
    needed = [Party.Role.OWNER, Party.Role.CONTRACTOR]
    needed += [] if all(permit.engineer_waived for permit in permits) else [Party.Role.ENGINEER]
    unnamed = [role.label.lower() for role in needed if not Party(**people[role]).has_contact_details]
    contacts = f"Missing the name, address or phone of: {', '.join(unnamed)}." if unnamed else "Named."
    found = [
        Requirement("fee", "Fees", owing <= 0, f"{dollars(owing)} is due." if owing > 0 else "Nothing is due."),
        Requirement("contacts", "Responsible parties", not unnamed, contacts),
    ]
    with_sums = offered_on(case.pk).annotate(held=Sum("entries__cents", default=0))
    offered = [each for each in with_sums if is_for(each, answers)]
    for permit in filter(_is_secured, permits):
        theirs = [each for each in offered if each.offered_for_id == permit.pk]
        short = assurance_owed(permit.assurance_cents, sum(each.held for each in theirs))
        detail = f"The new landowner must provide {dollars(short)}." if short else "Received."
        found.append(Requirement(permit.number, f"New assurance for permit {permit.number}", not short, detail))
    return found


def offered_on(case_id: int) -> QuerySet[Assurance]:
    return Assurance.objects.filter(case=case_id, state__in=(Assurance.State.OFFERED, Assurance.State.RETURNABLE))


def is_for(assurance: Assurance, transfer: Answers) -> bool:
    """Whether it was put up for, or by, the buyer whom this transfer names."""
    names = {each.casefold() for each in (transfer.new_owner.name, transfer.new_owner.organization) if each}
    return not assurance.buyer or bool(names & {assurance.buyer.casefold(), assurance.provided_by.casefold()})


def needs_new_assurance(case: Case) -> bool:
    return any(map(_is_secured, _open_permits(case)))


def _is_secured(permit: Any) -> bool:
    """Then a new owner must secure it too, even if the former owner's instrument has lapsed."""
    return bool(permit.held or (permit.issued_on and permit.assurance_cents))


def _open_permits(case: Case) -> list[Any]:
    """Each with the cents that are `held` for it."""
    permits = case.permits.annotate(held=Sum("assurance_entries__cents", default=0)).order_by("pk")
    return [permit for permit in permits if permit.is_open]
