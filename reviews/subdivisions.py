"""House lots draw on the hard surface that their subdivision's approved stormwater plan provides for."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import QuerySet

from cases.models import Case
from cases.request_cache import asked_once
from ordinance.review import Kind
from permits.models import Permit
from reviews.models import Application

_NOT_STANDING = (Permit.State.APPROVED, Permit.State.REVOKED, Permit.State.VOID)
_NOT_DRAWING = (Application.State.DRAFT, Application.State.WITHDRAWN, Application.State.DISAPPROVED)


@dataclass(frozen=True)
class Allowance:
    case: Case
    total: Decimal
    by_lot: dict[Case, Decimal]

    @property
    def left(self) -> Decimal:
        return self.total - sum(self.by_lot.values())


def _permits() -> QuerySet[Permit]:
    return Permit.objects.filter(has_stormwater_plan=True, impervious_allowance_sq_ft__gt=0).exclude(
        state__in=_NOT_STANDING
    )


def permitted_subdivisions() -> QuerySet[Case]:
    return Case.objects.filter(pk__in=_permits().values("case")).order_by("title")


@asked_once
def allowance_of(number: str) -> Allowance | None:
    if not number:
        return None
    lots = Application.objects.filter(case__parent__number=number, kind=Kind.PERMIT).exclude(state__in=_NOT_DRAWING)
    if not (permits := list(_permits().filter(case__number=number).select_related("case"))):
        return None
    case = permits[0].case
    by_lot: dict[Case, Decimal] = {}
    drawing = lots.filter(submission__relies_on_parent_plan=True).select_related("case", "submission")
    for application in drawing.only("case", "submission__stored_answers"):
        drawn = application.filed.answers.project().new_impervious_sq_ft
        by_lot[application.case] = by_lot.get(application.case, Decimal(0)) + drawn
    return Allowance(
        case, sum((permit.impervious_allowance_sq_ft or Decimal(0) for permit in permits), Decimal(0)), by_lot
    )
