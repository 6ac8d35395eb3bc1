"""What the office must verify before a voluntary transfer (195-8B(4)(a)). It covers every open permit on the case."""

from typing import Any

from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce

from cases.models import Case, Party
from cases.services.account import balance
from cases.words import dollars
from permits.models import AssuranceEntry
from permits.models.permit import assurance_owed
from permits.readiness import Requirement
from permits.services.transfers import People
from reviews.answers import Answers


def new_people(answers: Answers) -> People:
    return {
        Party.Role.OWNER: answers.new_owner.model_dump(),
        Party.Role.CONTRACTOR: answers.new_contractor.model_dump(),
        Party.Role.ENGINEER: answers.new_engineer.model_dump(),
    }


def transfer_requirements(case: Case, answers: Answers) -> list[Requirement]:
    people, permits, owing = new_people(answers), _open_permits(case), balance(case)
    needed = [Party.Role.OWNER, Party.Role.CONTRACTOR]
    needed += [] if all(permit.engineer_waived for permit in permits) else [Party.Role.ENGINEER]
    unnamed = [role.label.lower() for role in needed if not Party(**people[role]).has_contact_details]
    contacts = f"Missing the name, address or phone of: {', '.join(unnamed)}." if unnamed else "Named."
    found = [
        Requirement("fee", "Fees", owing <= 0, f"{dollars(owing)} is due." if owing > 0 else "Nothing is due."),
        Requirement("contacts", "Responsible parties", not unnamed, contacts),
    ]
    for permit in filter(_is_secured, permits):
        short = assurance_owed(permit.assurance_cents, permit.offered)
        detail = f"The new landowner must provide {dollars(short)}." if short else "Received."
        found.append(Requirement(permit.number, f"New assurance for permit {permit.number}", not short, detail))
    return found


def needs_new_assurance(case: Case) -> bool:
    return any(map(_is_secured, _open_permits(case)))


def _is_secured(permit: Any) -> bool:
    """Then a new owner must secure it too, even if the former owner's instrument has lapsed."""
    return bool(permit.held or (permit.issued_on and permit.assurance_cents))


def _open_permits(case: Case) -> list[Any]:
    """Each with the cents that are `held` for it, and those that the new owner has `offered`."""
    permits = case.permits.annotate(held=_cents_by("permit"), offered=_cents_by("assurance__offered_for"))
    return [permit for permit in permits if permit.is_open]


def _cents_by(path: str) -> Coalesce:
    entries = AssuranceEntry.objects.filter(**{path: OuterRef("pk")}).order_by().values(path)
    return Coalesce(Subquery(entries.annotate(total=Sum("cents")).values("total")), 0)
