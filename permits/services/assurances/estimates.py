"""The itemized cost estimate that an assurance rests on (195-8C(3), 195-10G(12)(i))."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from pydantic import BaseModel

from accounts.models import Role, User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, is_party, staff_on, working_on
from cases.fees import times
from cases.formatting import dollars
from cases.models import Case, Document
from cases.parsing import LARGEST
from cases.timeline import record, true_date
from permits.letters.assurances import say
from permits.models import Permit
from permits.models.assurances import CostEstimate


class Item(BaseModel):
    description: str
    quantity: Decimal
    unit: str = ""
    unit_cents: int

    @property
    def cents(self) -> int:
        return times(self.unit_cents, self.quantity)


def items_of(estimate: CostEstimate) -> list[Item]:
    return [Item.model_validate(each) for each in estimate.items]


def latest_estimate(case: Case, permit: Permit | None = None) -> CostEstimate | None:
    """For a permit, or for the one that is being applied for."""
    return case.cost_estimates.filter(position=_position(case, permit)).last()


def estimate_total(case: Case) -> int | None:
    """For the permit being applied for, or a deemed one that has no terms yet. Never an earlier phase's."""
    estimate = latest_estimate(case)
    if not estimate and (deemed := case.permits.filter(deemed=True, assurance_cents=None).last()):
        estimate = latest_estimate(case, deemed)
    return estimate.cents if estimate else None


def save_estimate(
    case: Case,
    *,
    items: Sequence[Item],
    prepared_by: str,
    permit: Permit | None = None,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> CostEstimate:
    """An estimate alone changes no permit: staff set the amount from it."""
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        if permit and not case.permits.get(pk=permit.pk).is_open:
            raise Refused(f"Permit {permit.number} is closed.")
        if not items:
            raise Refused("List at least one item of work.")
        for number, item in enumerate(items, 1):
            if not item.description.strip() or item.quantity <= 0 or item.unit_cents <= 0:
                raise Refused(f"Item {number} needs a description, and a quantity and price above zero.")
        if not 0 < (cents := sum(item.cents for item in items)) <= LARGEST * 100:
            raise Refused(f"The items come to {dollars(cents)}. Check the quantities and prices.")
        require_text(prepared_by, "Say who prepared the estimate.", field="prepared_by")
        from_applicant = is_party(actor, case)
        on = true_date(None if from_applicant else on, now)
        summary = f"Cost estimate of {dollars(cents)} entered{f' for {permit.number}' if permit else ''}"
        detail = f"Prepared by {prepared_by}"
        record(
            case, "cost_estimate", summary, detail=detail, documents=documents, actor=actor, now=now, on=on, shared=True
        )
        if from_applicant and case.opened_on:
            notice = say("estimate_entered", case=case.number, project=case.name, total=dollars(cents))
            outbox.tell(staff_on(case, Role.REVIEWER), notice, case=case, now=now, for_staff=True)
        return case.cost_estimates.create(
            position=_position(case, permit),
            items=[item.model_dump(mode="json") for item in items],
            cents=cents,
            prepared_by=prepared_by,
            happened_on=on,
        )


def _position(case: Case, permit: Permit | None) -> int:
    return case.permits.filter(pk__lte=permit.pk).count() if permit else case.permits.count() + 1
