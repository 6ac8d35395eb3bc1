"""The close-out checklist, which the holder and the clerk both follow, and each step on it."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cases.access import APPLICANT_OR_DESK
from cases.law import law
from permits.models import Permit
from permits.services import close_out
from portal.actions import Page, act
from portal.forms import fields
from portal.forms.base import Form
from portal.practices.forms import ask_true_date
from portal.rules import about, by, can_of


class RequestForm(Form):
    note = fields.LongText(
        "Anything we should know", "Such as good times to visit, or a gate code.", required=False, rows=2
    )


@about(Permit, APPLICANT_OR_DESK)
def ask(request: HttpRequest, permit: Permit) -> HttpResponse:
    form = RequestForm(request, case=permit.case)
    ask_true_date(form, "Date they asked", staff=can_of(request).staff)
    intro = (
        f"Ask once the work is done and the ground has at least {law().figures['stabilized_cover']} cover. "
        "The office makes its final inspection, and writes to say what else it needs."
    )
    back = reverse("close_out", args=[permit.number])
    page = Page("Ask for close-out", "Ask for close-out", back, intro, "The office has the request.")
    return act(request, page, form, lambda data: close_out.request_close_out(permit, **data, **by(request)))
