from datetime import date

from office.letters import deliveries
from office.settings import fee_schedule
from reviews.approval import Approval
from reviews.services import decisions, permit_changes
from tests.permits.steps import secured
from tests.village import CONTRACTOR

BUYER = {"name": "Nina Newowner", "address": "9 New St\nSampleton, WI 53000", "phone": "262-555-0109"}
SALE = {"change": "Sold.", "new_owner": {**BUYER, "email": "nina@sampleton.example"}, "new_contractor": CONTRACTOR}


def secured_permit(village, cents=20_000_00):
    """In force from March 1 through December 31, 2027, with a cash assurance from the landowner."""
    return secured(village, cents)


def apply_for(village, permit, kind, *, by=None, received_on=None, **request):
    request = {"change": "As explained.", **request}
    acting = village.by(by or village.owner)
    return permit_changes.apply_for(
        permit, kind, request=request, signer="Olive Owner", received_on=received_on, **acting
    )


def approve(village, application, **approval):
    return decisions.approve(application, approval=Approval(**approval), **village.by(village.reviewer))


def set_fee(village, item, cents):
    fee_schedule.set_fee(item, flat_cents=cents, effective_on=date(2027, 1, 1), actor=village.administrator)


def mail_it(village, letter):
    deliveries.record_sent(letter.deliveries.get(is_addressee=True), how="mailed", **village.by(village.clerk))
