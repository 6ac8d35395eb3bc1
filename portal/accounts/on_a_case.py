"""How someone on a case is reached: the landowner's consent to email, and an invitation that went astray."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT_OR_DESK, DESK, OWNER_OR_DESK
from cases.models import Party
from cases.services import parties
from cases.services.accounts import wrong_person
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form, ReasonForm
from portal.shared.rules import about, by, user_of


class ConsentForm(Form):
    email = fields.email("The address that they signed for")
    on = fields.Day("Date signed", initial=clock.today)


def _people(party: Party) -> str:
    return reverse("people", args=[party.case.number])


@about(Party, DESK)
def record_consent(request: HttpRequest, owner: Party) -> HttpResponse:
    intro = "Only with the landowner's signature. A letter then counts when it is emailed, and no paper copy goes."
    page = Page(f"Email letters to {owner.name}", "Record their consent", _people(owner), intro, "Recorded.")
    form = ConsentForm(request, case=owner.case, initial={"email": owner.email})
    return act(request, page, form, lambda data: parties.record_consent(owner, **data, **by(request)))


@about(Party, OWNER_OR_DESK)
def withdraw_consent(request: HttpRequest, owner: Party) -> HttpResponse:
    intro = "Letters will go on paper, and so will any that has not left yet."
    page = Page(f"Stop emailing letters to {owner.name}?", "Stop emailing", _people(owner), intro, "Stopped.")
    form = Confirm(request, case=owner.case)
    return act(request, page, form, lambda data: parties.withdraw_consent(owner, **by(request)))


@about(Party, APPLICANT_OR_DESK)
def take_back(request: HttpRequest, party: Party) -> HttpResponse:
    if not party.user or party.pk not in wrong_person.places_to_take_back(party.case, user_of(request)):
        raise PermissionDenied("Only whoever sent an invitation, or a clerk or reviewer, can take it back.")
    intro = (
        f"{party.user.name} ({party.user.email}) accepted the invitation meant for {party.name}. They lose access and "
        "stop getting letters at once, and so does anyone they invited. What they signed or filed stays on the case."
    )
    done = f"Taken back. Check the email address of {party.name} before anyone invites them again."
    page = Page("Take back an invitation", "Take it back", _people(party), intro, done, grave=True)
    form = ReasonForm(request, "People on the case can read this.", case=party.case)
    return act(request, page, form, lambda data: wrong_person.take_back(party, **data, **by(request)))
