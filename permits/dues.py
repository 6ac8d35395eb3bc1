"""What a case still owes before any permit on it can issue."""

from dataclasses import dataclass

from cases.models import Case, Hold, Party
from cases.services.fees.account import balance


@dataclass(frozen=True)
class Dues:
    cents: int
    named: set[str]  # The roles whose holder we can reach.
    holds: list[str]


def dues_of(case: Case) -> Dues:
    responsible = case.parties.filter(ended_on=None, role__in=[Party.Role.CONTRACTOR, Party.Role.ENGINEER])
    holds = case.holds.filter(blocks=Hold.Blocks.ISSUANCE, lifted_on=None).order_by("pk")
    named = {party.role for party in responsible if party.has_contact_details}
    return Dues(balance(case), named, [hold.reason for hold in holds])
