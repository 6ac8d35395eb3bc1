from django.http import Http404, HttpRequest, HttpResponseBase

from cases.access import ANYONE_ON_CASE
from office.plans import approved_set
from permits.models import Permit
from portal.shared.downloads import send_result
from portal.shared.rules import about


@about(Permit, ANYONE_ON_CASE)
def stamped_plans(request: HttpRequest, permit: Permit) -> HttpResponseBase:
    if permit.state == Permit.State.VOID:
        raise Http404
    return send_result(request, approved_set.PermitSet(permit.pk))
