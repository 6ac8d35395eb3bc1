"""How much land a permit's work disturbs, which only its application knows."""

from decimal import Decimal

from permits.models import Permit
from reviews.models import Application


def disturbed_sq_ft(permit: Permit) -> Decimal:
    """The most that any of the case's permits was granted for, since the phases of a site share one log."""
    granted = Application.objects.filter(case=permit.case_id).exclude(permit=None).select_related("submission")
    return max((each.filed.answers.disturbed_sq_ft or Decimal(0) for each in granted), default=Decimal(0))
