from django.http import FileResponse, Http404, HttpRequest

from cases.access import ANYONE_ON_CASE
from office import approved_set
from permits.models import Permit
from portal.downloads import send_file
from portal.rules import about


@about(Permit, ANYONE_ON_CASE)
def stamped_plans(request: HttpRequest, permit: Permit) -> FileResponse:
    if permit.state == Permit.State.VOID:
        raise Http404
    return send_file(approved_set.build_for_permit(permit), f"{permit.number} approved plans.zip")
