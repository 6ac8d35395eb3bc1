"""How much land a permit's work disturbs, which only its application or imported record knows."""

from decimal import Decimal

from permits.models import OldPermit, Permit
from reviews.models import Application


def disturbed_sq_ft(permit: Permit) -> Decimal:
    """The most that any of the case's permits was granted for, since the phases of a site share one log."""
    granted = Application.objects.filter(case=permit.case_id).exclude(permit=None).select_related("submission")
    areas = [each.disturbed_sq_ft for each in granted]
    areas += OldPermit.objects.filter(permit__case=permit.case_id).values_list("disturbed_sq_ft", flat=True)
    return max(filter(None, areas), default=Decimal(0))
