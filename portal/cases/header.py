"""The header of every page of a case: where it stands, the next step, and whom to call."""

from dataclasses import dataclass, field

from django.http import HttpRequest

from cases import clock
from cases.models import Case, Party
from cases.request_cache import asked_once
from office.standing.reading import standing_for
from portal.shared.cards import Cards
from portal.shared.rules import user_of


@dataclass
class Person:
    name: str
    phone: str
    email: str
    roles: list[str] = field(default_factory=list)


@asked_once
def cards_for(request: HttpRequest, case: Case, staff: bool, /) -> Cards:
    now = clock.now()
    return Cards(standing_for(case, now), user_of(request), now, staff=staff)


@asked_once
def parties_on(case: Case, /) -> list[Party]:
    """The landowner first."""
    parties = case.parties.filter(ended_on=None).select_related("user")
    return sorted(parties, key=lambda each: Party.Role.values.index(each.role))


def people_on(case: Case) -> list[Person]:
    """Someone with several roles is named once."""
    people: dict[tuple[str, str], Person] = {}
    for party in parties_on(case):
        person = people.setdefault((party.name, party.phone), Person(party.name, party.phone, ""))
        person.email = person.email or (party.user.email if party.user else party.email)
        person.roles.append(party.get_role_display().lower())
    return list(people.values())
