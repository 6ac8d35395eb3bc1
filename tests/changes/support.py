from datetime import date

from cases.letters.wording import plain_text
from office.services import configuration, deliveries
from permits.services import assurances, issuance
from reviews.approval import Approval
from reviews.services import decisions, permit_changes
from tests.village import CONTRACTOR, fresh

BUYER = {"name": "Nina Newowner", "address": "9 New St\nSampleton, WI 53000", "phone": "262-555-0109"}
SALE = {"change": "Sold.", "new_owner": {**BUYER, "email": "nina@sampleton.example"}, "new_contractor": CONTRACTOR}


def secured_permit(village, cents=20_000_00, **terms):
    """In force from March 1 through December 31, 2027, with a cash assurance from the landowner."""
    permit = village.approve_permit(village.file(), assurance_cents=cents, estimate_cents=cents, **terms)
    assurances.receive(permit, form="cash", cents=cents, provided_by="Olive Owner", **village.by(village.clerk))
    issuance.issue(permit, **village.by(village.clerk))
    return fresh(permit)


def apply_for(village, permit, kind, *, by=None, received_on=None, **request):
    request = {"change": "As explained.", **request}
    acting = village.by(by or village.owner)
    return permit_changes.apply_for(
        permit, kind, request=request, signer="Olive Owner", received_on=received_on, **acting
    )


def approve(village, application, **approval):
    return decisions.approve(application, approval=Approval(**approval), **village.by(village.reviewer))


def set_fee(village, item, cents):
    configuration.set_fee(item, flat_cents=cents, effective_on=date(2027, 1, 1), actor=village.administrator)


def mail_it(village, letter):
    deliveries.record_sent(letter.deliveries.get(is_addressee=True), how="mailed", **village.by(village.clerk))


def words(letter):
    return plain_text(letter.content["blocks"])
