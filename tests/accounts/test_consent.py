"""A landowner who files on paper can sign for letters by email."""

import pytest

from cases.models import Case, Delivery, Party
from reviews.letters import handouts
from reviews.services import drafts
from tests.shared.visitor import Visitor, pdf
from tests.village import OWNER, fresh

EMAIL = "olive@home.example"
KEYED = {
    "title": "Pole barn",
    "tax_keys": "MRTT 0336.011",
    "owner_name": "Olive Owner",
    "owner_address": OWNER["address"],
    "description": "A barn.",
    "disturbed_sq_ft": "3200",
}


def receipt_state():
    return Case.objects.get().letters.get(kind="receipt").addressed.state


@pytest.mark.parametrize(("consents", "state"), [(True, Delivery.State.SENT), (False, Delivery.State.TO_PRINT)])
def test_a_keyed_form_gets_its_letters_by_email_only_with_consent(clerk, consents, state):
    assert "Send me the office's letters by email" in str(handouts.blank_form().blocks)
    clerk.open("/office/paper/").save(**KEYED, owner_email=EMAIL, consents=consents)
    assert receipt_state() == state


def test_consent_needs_an_address_and_a_signature(clerk):
    page = clerk.open("/office/paper/")
    assert "need the landowner's email address" in page.send(**KEYED, consents=True).problems
    assert (
        "needs the landowner's signature"
        in page.send(**KEYED, owner_email=EMAIL, consents=True, unsigned=True).problems
    )


def test_an_uploaded_signed_form_takes_consent(village):
    engineer = village.user("Edna Engineer")
    draft = village.draft(by=engineer, role=Party.Role.ENGINEER, owner={**OWNER, "email": EMAIL})
    code = drafts.form_code(drafts.working_copy(draft, engineer))
    page = Visitor(engineer).open(draft, "signed-form/")
    page.save(forms_files=pdf(), code=code, signed_on="3/1/2027", consents=True)
    assert (receipt_state(), draft.case.letters.get().addressed.email) == (Delivery.State.SENT, EMAIL)


@pytest.mark.parametrize(("page", "typed"), [("consent/withdraw/", {}), ("", {"email": "other@home.example"})])
def test_withdrawing_consent_or_changing_the_address_puts_letters_back_on_paper(village, clerk, page, typed):
    application = village.file_on_paper()
    owner, village.mail_waits = application.case.owner, True
    clerk.open(f"/people/{owner.pk}/consent/").save(email=EMAIL)
    assert "Gets letters by email" in clerk.open(application.case, "people/")
    village.approve_permit(application)
    letter = application.case.letters.last()
    assert letter.addressed.state == Delivery.State.EMAILING

    clerk.open(f"/people/{owner.pk}/{page}").save(**typed)

    assert not fresh(owner).consents_to_email and fresh(letter).addressed.state == Delivery.State.TO_PRINT


def test_people_offers_no_email_box_that_would_not_move_the_letters(village, owner):
    page = owner.open(f"/people/{village.file().case.owner.pk}/")
    assert "email" not in page.form.values and f"the account's address, {village.owner.email}" in page
    page.save(phone="262-555-0199")
