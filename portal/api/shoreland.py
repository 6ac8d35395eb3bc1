from decimal import Decimal
from typing import Annotated

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field, StrictBool, ValidationInfo, field_validator

from cases.law import law
from ordinance.shoreland import Lot, Outcome, check_lot
from portal.api.calculators import Limited, Quantity, Question, Reason

router = Router()


class ShorelandQuestion(Question):
    lot_sq_ft: Annotated[Quantity, Field(ge=1)]
    outlot_sq_ft: Quantity = Decimal(0)
    riparian: StrictBool = False
    entirely_within_300_ft: StrictBool = False
    impervious_sq_ft: Quantity = Decimal(0)
    treated_sq_ft: Quantity = Decimal(0)
    impervious_beyond_sq_ft: Quantity = Decimal(0)
    lawful_existing_sq_ft: Quantity = Decimal(0)

    @field_validator("treated_sq_ft")
    @classmethod
    def _is_part_of_the_whole(cls, treated: Decimal, known: ValidationInfo) -> Decimal:
        if treated > known.data.get("impervious_sq_ft", treated):
            raise ValueError("cannot be more than impervious_sq_ft, which includes it")
        return treated


class Shoreland(BaseModel):
    percent: float
    outcome: Outcome
    left_without_mitigation_sq_ft: int
    left_at_most_sq_ft: int
    reasons: list[Reason]


@router.post("/shoreland", response=Shoreland, url_name="shoreland", throttle=Limited())
def shoreland(request: HttpRequest, question: ShorelandQuestion) -> Shoreland:
    found = check_lot(Lot(**dict(question)), law())
    return Shoreland(
        percent=float(found.percent),
        outcome=found.outcome,
        left_without_mitigation_sq_ft=int(found.left_without_mitigation),
        left_at_most_sq_ft=int(found.left_at_most),
        reasons=[Reason(section=reason.section, text=reason.text) for reason in found.reasons],
    )
