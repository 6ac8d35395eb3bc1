"""What a case still owes before any permit on it can issue, read for many cases at once."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Sum

from cases.models import AccountEntry, Case, Hold, Party
from cases.together import Found, Reads, together


@dataclass
class Dues:
    cents: int = 0
    named: set[str] = field(default_factory=set)  # The roles whose holder we can reach.
    holds: list[str] = field(default_factory=list)


def dues_reads(cases: Any) -> Reads:
    """`cases` is anything that `case__in` takes."""
    parties = Party.objects.filter(case__in=cases, ended_on=None).only("case", "role", "name", "address", "phone")
    holds = Hold.objects.filter(case__in=cases, blocks=Hold.Blocks.ISSUANCE, lifted_on=None)
    return {
        "balances": AccountEntry.objects.filter(case__in=cases).values_list("case").annotate(Sum("cents")).order_by(),
        "responsible": parties.filter(role__in=[Party.Role.CONTRACTOR, Party.Role.ENGINEER]),
        "holds_on_issue": holds.order_by("pk").values_list("case", "reason"),
    }


def dues_in(found: Found) -> defaultdict[int, Dues]:
    """By case."""
    dues: defaultdict[int, Dues] = defaultdict(Dues)
    for case, cents in found["balances"]:
        dues[case].cents = cents
    for party in found["responsible"]:
        if party.has_contact_details:
            dues[party.case_id].named.add(party.role)
    for case, reason in found["holds_on_issue"]:
        dues[case].holds.append(reason)
    return dues


def dues_of(case: Case) -> Dues:
    return dues_in(together(**dues_reads([case.pk])))[case.pk]
