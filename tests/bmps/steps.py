"""Steps that the tests of agreements and practices share."""

from datetime import timedelta
from decimal import Decimal

from cases.models import Mail
from office.letters import deliveries
from permits.services.bmps import agreements, inventory, recordings, upkeep
from permits.services.bmps.inventory import Maintainer
from permits.services.permit import close_out
from tests.permits.steps import decide, terminate
from tests.village import SUBDIVISION, fresh

POND = {
    "name": "Pond 1",
    "kind": "wet_pond",
    "location": "Outlot 1",
    "drainage_sq_ft": Decimal(435600),
    "access_ft": Decimal(15),
}
TERMS = {
    "owners": ["Olive Owner"],
    "tax_keys": ["MRTT 0336.011"],
    "legal_description": "Lot 1 of Sample Ridge.",
    "responsible_name": "Olive Owner",
    "responsible_address": "N12 W34567 Sample Rd\nSampleton, WI 53000",
    "drafted_by": "Edna Engineer",
    "land_division": False,
    "return_to": "Village of Sampleton\n100 Main St\nSampleton, WI 53000",
}
BUYER = Maintainer("Sample Ridge Owners Association", "9 Outlot Ct\nSampleton, WI 53000")


def permitted(village):
    return village.approve_permit(village.file(**SUBDIVISION))


def add_pond(village, case, **details):
    return inventory.add(case, {**POND, **details}, **village.by(village.owner))


def drafted(village, case, *, maps=(), **terms):
    if filed := case.agreements.filter(state="submitted").first():  # The one that came with the application.
        agreements.reopen(filed, **village.by(village.owner))
    return agreements.save_draft(case, {**TERMS, **terms}, maps=maps, **village.by(village.owner))


def submitted(village, case, **terms):
    drafted(village, case, **terms)
    return agreements.submit(case, [village.upload("agreement.pdf")], **village.by(village.owner))


def review(village, agreement, confirmed=False, **unmet):
    return agreements.review(agreement, unmet=unmet, confirmed=confirmed, **village.by(village.reviewer))


def approved(village, case, **terms):
    review(village, agreement := submitted(village, case, **terms))
    return fresh(agreement)


def record(village, agreement, by=None, **details):
    by = by or village.owner
    number = 4700001 + agreement.case.agreements.recorded().count()
    details = {"document_number": str(number), "recorded_on": village.now.date(), **details}
    return recordings.record_agreement(
        agreement, documents=[village.upload("recorded.pdf", by)], **details, **village.by(by)
    )


def recorded(village, case, **terms):
    record(village, agreement := approved(village, case, **terms))
    return fresh(agreement)


def accept_all(village, permit):
    for condition in ("as_built", "verification"):
        close_out.submit_evidence(permit, condition, documents=[village.upload()], **village.by(village.owner))
    for condition in ("as_built", "verification", "agreement", "final_inspection"):
        decide(village, permit, condition, "met")


def pond_in_service(village, **terms):
    """Built under a permit that has been terminated today."""
    permit = permitted(village)
    pond = add_pond(village, permit.case)
    recorded(village, permit.case, **terms)
    accept_all(village, permit)
    terminate(village, permit)
    return fresh(pond)


def sell(village, pond, to=BUYER, **details):
    inventory.change_responsible(pond, to, **details, **village.by(village.clerk))


def require(village, pond, **details):
    details = {"needs_report": False, "repairs": "Clear the outlet.", **details}
    due_on = village.now.date() + timedelta(days=30)
    return upkeep.require(pond, due_on=due_on, **details, **village.by(village.inspector))


def mail_the_tray(village):
    for delivery in deliveries.tray(village.clerk):
        deliveries.record_sent(delivery, how="mailed", **village.by(village.clerk))


def deliver_the_email():
    """A letter whose email is still queued can be taken back, so that nobody has had it."""
    Mail.objects.update(state=Mail.State.SENT)


def addressees(letters):
    return [each.name for letter in letters for each in letter.deliveries.all()]
