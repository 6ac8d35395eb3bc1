"""Slips on an application are refused or asked about once, and nobody files what they have not seen."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from accounts.refusals import Refused
from cases.models import Party
from cases.services import parties
from cases.services.accounts import invitations
from ordinance.review import Kind
from reviews.models import Application
from tests.applications.test_applying import start, work_through
from tests.reviews.support import TWO_ACRES, ask, bring_in, change, comment, due, letter_of, march, words
from tests.shared.visitor import Visitor, pdf
from tests.village import ENGINEER, SUBDIVISION, fresh

PAPER = {
    "title": "Shed",
    "tax_keys": "MRTT 0336.011",
    "owner_name": "Olive Owner",
    "owner_address": "1 Elm",
    "description": "A shed.",
}


def test_an_abandoned_edit_is_shown_before_sending_and_can_be_dropped(village, owner):
    application, edna = village.file(**TWO_ACRES), village.user("Edna Engineer")
    bring_in(village, application.case, edna)
    ask(village, application)
    stale = owner.open(application, "answer/")
    Visitor(edna).open(application, "steps/quantities/").autosave(disturbed_sq_ft="0.9")
    page = stale.send(reply_1="Done.")
    assert "Check the changes first" in page.problems
    assert "Was: 87,120" in page
    assert "a review period is 10 working days" in page
    page = owner.open(application, "steps/quantities/drop/").save()
    assert "Changes that go with this" not in page and page.value("reply_1") == "Done."
    page.save()
    assert (fresh(application).filed.answers.disturbed_sq_ft, due(application)) == (87120, march(29))


def test_an_answer_that_removes_a_required_plan_is_refused(village, owner):
    application = village.file()
    page = owner.open(application, "answer/").send(documents_sketch=[], note="See above.")
    assert "must have its site sketch" in page.problems
    page.save(documents_sketch_files=pdf("new.pdf"))
    assert fresh(application).filed.documents.get().name == "new.pdf"


def test_the_answer_page_says_which_file_a_new_one_replaces_and_can_keep_both(village, owner):
    application = village.file()
    owner.open(application, "steps/documents/").save(documents_sketch_files=pdf("sheet 2.pdf"))
    page = owner.open(application, "answer/")
    assert "Site sketch sheet 2.pdf Was: sketch.pdf" in page
    page.autosave(note="More.")
    page.save(additions=["sketch"])
    assert fresh(application).filed.documents.count() == 2


def test_a_recommended_item_needs_no_reply(village, owner):
    application = village.file(Kind.PRELIMINARY_LETTER)
    comment(village, application, "Plant trees.", weight="recommendation")
    ask(village, application)
    assert "Fill this in" in owner.open(application, "answer/").send(reply_1="No.").problems
    owner.open(application, "answer/").save(reply_1="", reply_2="Shown.")


def test_a_signed_form_is_refused_once_the_answers_differ_from_those_printed(village):
    user = village.user("Edna Engineer")
    draft, engineer = village.draft(by=user, role=Party.Role.ENGINEER), Visitor(user)
    printed = PdfReader(BytesIO(engineer.open(draft, "form.pdf").body)).pages[-1].extract_text()
    code = re.search(r"Form code\s*(\d{3} \d{3})", printed)[1]
    change(village, draft, user, disturbed_sq_ft=9000)
    page = engineer.open(draft, "signed-form/").send(forms_files=pdf(), code=code, signed_on="3/1/2017")
    assert "print it again" in page.problems
    change(village, draft, user, disturbed_sq_ft=3200)
    page = page.send()
    assert "signed on March 1, 2017" in page and fresh(draft).state == "draft"
    page.save(signed_on="3/1/2027")


@pytest.mark.parametrize("is_filed", [False, True])
def test_an_engineer_who_was_replaced_does_not_come_back_with_unsent_work(village, owner, is_filed):
    application, edna = village.draft(**TWO_ACRES), village.user("Edna Engineer")
    bring_in(village, application.case, edna, replaces=application.case.parties.get(role="engineer"))
    if is_filed:
        village.submit(application)
    Visitor(edna).open(application, "steps/contacts/").save(engineer_phone="262-555-0199")
    details = {**ENGINEER, "name": "Ned New", "email": "ned@sampleton.example"}
    old = application.case.parties.get(user=edna)
    assert old.phone == "262-555-0199"
    new = parties.add(application.case, role=old.role, details=details, replaces=old, **village.by(village.owner))
    token = invitations.invite(new, **village.by(village.owner))
    owner.open(application, "answer/").save(note="News.") if is_filed else village.submit(application)
    assert fresh(application).filed.answers.engineer.name == "Ned New"
    assert list(application.case.parties.filter(role="engineer", ended_on=None)) == [new]
    invitations.accept(token, **village.by(village.user("Ned New")))


def test_a_name_typed_letter_by_letter_is_one_person_and_reaches_no_filed_case(village, owner):
    draft = village.draft(**TWO_ACRES)
    page = owner.open(draft, "steps/contacts/")
    for name in ("I", "Ida", "Ida Eye"):
        page.autosave(inspector_name=name, inspector_email="ida@")
    assert [each.name for each in draft.case.parties.filter(role="inspector")] == ["Ida Eye"]
    assert owner.open(page.path).value("inspector_email") == "ida@"
    owner.open(page.path).save(inspector_email="")
    village.submit(draft)
    page = owner.open(page.path)
    page.autosave(inspector_name="J")
    assert draft.case.parties.get(role="inspector").name == "Ida Eye"


def test_responsible_parties_is_not_done_without_an_address_and_phone(village):
    draft = village.draft(**{**TWO_ACRES, "engineer": {"name": "Edna Engineer"}})
    with pytest.raises(Refused, match="Responsible parties"):
        village.submit(draft)


def test_the_landowner_stays_the_installer_when_chosen_before_the_owners_page(village, owner):
    site = start(owner)
    draft = Application.objects.get()
    owner.open(draft, "steps/contacts/").save(installer="owner")
    check = work_through(site, installer="owner")
    owner.open(draft, "steps/owner/").save(owner_phone="262-555-0177")
    assert owner.open(draft, "steps/contacts/").value("installer") == "owner"
    assert "full name" in owner.open(check.path).send(signer="x").problems
    owner.open(check.path).save(signer="Olive Owner")
    assert draft.case.parties.get(role="contractor").phone == "262-555-0177"


def test_a_start_date_months_past_is_asked_about_once(village, owner):
    page = owner.open(village.draft(), "steps/schedule/").send(start_on="6/1/2026")
    assert "work started on June 1, 2026" in page
    page.save(confirmed=True)


def test_new_roof_on_no_disturbed_ground_is_refused_in_a_draft_and_in_screening(village, owner, visitor):
    page = owner.open(village.draft(), "steps/quantities/").send(disturbed_sq_ft="0", new_impervious_sq_ft="3200")
    assert "counts as disturbed" in page.problems
    page = visitor.open("/do-i-need-a-permit/").save(title="Barn", lot_position="outside")
    assert "counts as disturbed" in page.send(disturbed_sq_ft="0", new_impervious_sq_ft="3200").problems


def test_a_patio_larger_than_its_lot_is_refused_on_the_shoreland_application(village, owner):
    village.configure(administers_shoreland=True)
    draft = village.draft(Kind.SHORELAND, lot_sq_ft=20000, lot_position="riparian")
    page = owner.open(draft, "steps/surfaces/").send(
        surface_0_name="Patio", surface_0_sq_ft="60000", surface_0_counts="beyond"
    )
    assert "more than the lot" in page.problems


def test_a_second_paper_filing_for_one_owner_and_parcel_is_asked_about_with_any_lapse(village, clerk):
    first = village.file_on_paper()
    page = clerk.open("/office/paper/").send(**{**PAPER, "owner_name": "Owner, Olive"}, received_on="2/1/2027")
    assert f"already has case {first.case.number}" in page and "approved by law at once" in page
    assert Application.objects.count() == 1
    page.save(confirmed=True, received_on="3/1/2027")
    clerk.open("/office/paper/").save(**{**PAPER, "owner_name": "Nell Next"})


def test_an_unknown_area_is_not_zero_and_keeps_the_shorter_period(village, clerk):
    page = clerk.open("/office/paper/").send(**PAPER, disturbed_sq_ft="0")
    assert "leave it blank" in page and not Application.objects.exists()
    page = page.save(disturbed_sq_ft="")
    application = Application.objects.get()
    assert (application.disturbed_sq_ft, due(application)) == (None, march(15))
    assert "area disturbed is not known" in page and "needs no permit" not in page and "disturbs less than" not in page
    assert "Ground disturbed: Not given" in words(letter_of(application, "receipt"))


def test_approving_asks_once_about_the_letter_the_agreement_and_the_practices(village, reviewer):
    application = village.file(**SUBDIVISION)
    page = reviewer.open(application, "approve/").send(assurance="none")
    for doubt in (
        "preliminary review letter",
        "No maintenance agreement has been approved",
        "no pond or other practice",
    ):
        assert doubt in page
    assert not page.is_preview
    page.send_letter(confirmed=True)
    assert fresh(application).state == "approved"
