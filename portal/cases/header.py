"""The header of every page of a case: where it stands, the next step, and whom to call."""

from dataclasses import dataclass, field

from cases.models import Case
from cases.services.parties import parties_on


@dataclass
class Person:
    name: str
    phone: str
    email: str
    roles: list[str] = field(default_factory=list)


def people_on(case: Case) -> list[Person]:
    """Someone with several roles is named once."""
    people: dict[tuple[str, str], Person] = {}
    for party in parties_on(case):
        person = people.setdefault((party.name, party.phone), Person(party.name, party.phone, ""))
        person.email = person.email or (party.user.email if party.user else party.email)
        person.roles.append(party.get_role_display().lower())
    return list(people.values())
