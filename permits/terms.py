from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from accounts.refusals import Refused
from cases.formatting import dollars
from cases.law import law
from cases.models import Case


class Terms(BaseModel):
    """What staff decide about a permit."""

    expires_on: date
    phase: str = ""
    special_conditions: list[str] = []
    engineer_waived: bool = False
    assurance_cents: int = 0
    estimate_cents: int | None = None
    impervious_allowance_sq_ft: Decimal | None = None  # Hard surface that the plan provides for on house lots.

    def check(self, case: Case, today: date) -> None:
        if self.expires_on < today:
            raise Refused("The permit cannot expire in the past.", field="expires_on")
        for name in ("assurance_cents", "estimate_cents", "impervious_allowance_sq_ft"):
            if (getattr(self, name) or 0) < 0:
                raise Refused("Enter a number that is not negative.", field=name)
        if self.assurance_cents:
            check_assurance(case, self.assurance_cents, self.estimate_cents, field="assurance_cents")


def check_assurance(case: Case, cents: int, estimate_cents: int | None, *, field: str) -> None:
    """Whether a permit may require this much in all (195-8C(3), (4))."""
    if case.publicly_funded:
        message = f"Publicly funded work gives no financial assurance ({law().cite('assurance_exemption')})."
        raise Refused(message, field=field)
    if not estimate_cents:
        raise Refused("Enter the estimated cost of the plans. The assurance may not exceed it.", field="estimate_cents")
    if cents > estimate_cents:
        raise Refused(
            f"The assurance would be {dollars(cents)}. It may not exceed the cost estimate of "
            f"{dollars(estimate_cents)} ({law().cite('assurance_cap')}).",
            field=field,
        )
