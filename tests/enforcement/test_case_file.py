import re
from datetime import date
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from pypdf import PdfReader

from cases import files
from cases.letters.rewording import catalog
from cases.services import notes
from cases.services.accounts import invitations
from cases.services.fees import account
from enforcement.services import citations, complaints, court, notices
from office.case_file import CaseFile
from office.case_file.binding import Part, Section
from office.case_file.selection import Selection
from office.letters import deliveries
from office.settings import stationery
from permits.services.bmps import upkeep
from tests.bmps import steps as pond_steps
from tests.enforcement import steps
from tests.jobs.steps import bound, made
from tests.pdf import filed, samples
from tests.shared.visitor import Visitor

PRIVATE = [
    "Nora Neighbor",
    "555-0199",
    "my porch",
    "noras-view.jpg",
    "He shouts",
    "July 4, 1970",
    "Lee Lawyer",
    "Sue them",
]


def outline(reader, marks=None):
    for mark in reader.outline if marks is None else marks:
        if isinstance(mark, list):
            yield from outline(reader, mark)
        else:
            yield mark.title, reader.get_destination_page_number(mark)


def test_the_two_forms_of_the_case_file(village):
    case = steps.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road")
    clerk = village.by(village.clerk)
    complaint = steps.complain(village, description="From my porch.", photos=[steps.photo(village, "noras-view.jpg")])
    complaints.link(complaint, case, **clerk)
    notes.add_note(case, text="He shouts.", **clerk)
    code = invitations.print_claim_code(case, **clerk).content["blocks"][2]["text"]
    evidence = [
        steps.photo(village, "ruts.jpg", village.inspector, "gray"),
        village.upload("survey.pdf", village.inspector),
    ]
    violation = steps.violation_on(village, case, evidence=evidence, description="Ruts & <b>mud</b>.")
    letter = steps.notice(village, violation)
    steps.serve(village, letter, "certified", served_by="Carl Clerk", tracking_number="9407111")
    notices.check_receipt(letter, how="return_receipt", received=True, **clerk)
    steps.set_up_citations(village)
    steps.serve(village, steps.cite(village, violation).letter)
    referral = court.refer(violation, relief=["injunction"], reasons="Sue them.", **clerk)
    deliveries.record_sent(referral.letter.deliveries.get(), how="mailed", **clerk)

    for public in (False, True):
        pdf = made(CaseFile(case.pk, public=public))
        pages = steps.pages_of(pdf)
        text = " ".join(pages)
        assert [each for each in PRIVATE if each in text] == ([] if public else PRIVATE)
        assert code.startswith("Your code") and code not in text
        for expected in ("Ruts & <b>mud</b>.", "Tracking number 9407111", "receipt confirmed", "ruts.jpg, uploaded"):
            assert expected in text
        assert all(f"page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
        marks = dict(outline(PdfReader(BytesIO(pdf))))
        assert {"Chronology", "Proof of service", "Photos", "Letters", "survey.pdf"} < set(marks)
        notice_page = marks["Notice of violation V-2027-0001, March 1, 2027"]
        assert "This site is in violation" in pages[notice_page] and "Page 1 of" in pages[notice_page]
        assert not any(re.search(r"Page \d+ of", page) for page in pages[: marks["Letters"]])
        assert f"Notice of violation V-2027-0001, March 1, 2027 {notice_page + 1}" in " ".join(pages[:2])

    for kind in ("private notes", "people who made complaints", "attorney", "date of birth", "code for online access"):
        assert kind in pages[0]


def test_the_public_form_gives_no_check_number(village):
    case, clerk = village.file().case, village.by(village.clerk)
    account.charge(case, cents=150_00, description="Review fee", **clerk)
    account.record_payment(case, cents=150_00, method="Check", reference="A-90417", payer="Olive Owner", **clerk)
    account.reverse(case.account.last(), reason="Check #90417 bounced", **clerk)
    whole, public = (" ".join(steps.pages_of(made(CaseFile(case.pk, public=each)))) for each in (False, True))
    assert "Check A-90417" in whole and "90417" not in public
    assert "Receipt R-2027-0001" in public and "Check and payment confirmation numbers." in public


def test_inspections_are_in_the_file_with_their_dated_photos(village):
    case = steps.permitted(village).case
    steps.inspect(village, case, photos=[steps.photo(village, by=village.inspector)])
    pdf = made(CaseFile(case.pk, public=True))
    pages, marks = steps.pages_of(pdf), dict(outline(PdfReader(BytesIO(pdf))))
    assert "Flattened for 40 feet." in pages[marks["Inspections"]]
    assert "Photo 1, March 1, 2027. Village inspection." in pages[marks["Photos"]]


def test_the_public_form_has_a_ponds_inspections_and_the_notices_sent_to_a_later_owner(village):
    pond = pond_steps.pond_in_service(village)
    pond_steps.sell(village, pond)
    failed = {"passed": False, "found": "The outlet is blocked.", "repairs": "Clear it.", "due_on": date(2027, 4, 1)}
    upkeep.inspect(pond, **failed, **village.by(village.inspector))
    pond_steps.mail_the_tray(village)
    pond_steps.require(village, pond)  # Still in the print tray.
    chosen = Selection(pond.case, public=True)

    assert [each.kind for each in chosen.letters][-2:] == ["upkeep_handed_over", "upkeep_notice"]
    assert "The outlet is blocked." in map(chosen.detail, chosen.events)
    assert "unsent" in chosen.left_out()
    pdf = made(CaseFile(pond.case.pk, public=True))
    assert "The outlet is blocked." in steps.pages_of(pdf)[dict(outline(PdfReader(BytesIO(pdf))))["Inspections"]]


def test_a_scripted_exhibit_is_bound_in_and_one_that_needs_a_password_has_a_page(village):
    uploads = {"form.pdf": filed.plan(filed.answer_with_no_picture, filed.script), "shut.pdf": filed.plan(password="x")}
    evidence = [
        files.store(ContentFile(pdf), name=name, by=village.clerk, now=village.now) for name, pdf in uploads.items()
    ]
    case = steps.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road")
    steps.violation_on(village, case, evidence=evidence)

    pdf = made(CaseFile(case.pk, public=False))

    reader = PdfReader(BytesIO(pdf))
    marks = dict(outline(reader))
    assert reader.get_form_text_fields() == {"Field": "E-12345"} and "form.pdf" in marks
    assert "shut.pdf could not be bound in, because it needs a password" in steps.pages_of(pdf)[marks["shut.pdf"]]


def test_a_damaged_exhibit_and_long_contents_leave_the_page_numbers_right():
    def sheets(count):
        return samples.saved(samples.blank(count)).read()

    asked = []

    def front(contents):
        asked.append(contents)
        return sheets(3)

    exhibits = [Part("torn.pdf", lambda: BytesIO(b"%PDF-1.4 torn")), Part("map.pdf", lambda: BytesIO(sheets(2)))]
    pdf = bound(front, [Section("Exhibits", exhibits)], footer="F")
    pages = steps.pages_of(pdf)
    assert asked[-1] == [("Exhibits", 4), ("· torn.pdf", 4), ("· map.pdf", 5)]
    assert "torn.pdf could not be bound in" in pages[3] and pages[5] == "F: page 6 of 6"
    assert "Page 1 of 1" not in pages[3]


@pytest.mark.parametrize("served", [True, False])
def test_a_citation_is_public_and_on_the_holders_timeline_only_once_it_is_served(village, violation, served):
    steps.set_up_citations(village)
    cited = steps.cite(village, violation)
    citations.move_court_date(cited, court_at=steps.at(date(2027, 5, 5)), **village.by(village.clerk))
    if served:
        steps.serve(village, cited.letter)

    text = " ".join(steps.pages_of(made(CaseFile(violation.case.pk, public=True))))

    owner = Visitor(village.owner)
    assert [cited.number in each for each in (text, owner.open(violation), owner.open(violation.case))] == [served] * 3


def test_the_referral_stays_out_of_the_public_copy_whatever_its_letter_is_called(village, violation):
    steps.set_up_citations(village)
    letter = steps.notice(village, violation)
    stationery.reword(catalog()["referral"], {"title": letter.title}, actor=village.administrator)
    referral = court.refer(violation, relief=["injunction"], reasons="Sue them.", **village.by(village.clerk))
    for each in (letter, referral.letter):
        village.post(each)

    lines = [each.summary for each in Selection(violation.case, public=True).events if each.kind == "letter_sent"]

    assert lines == [f"“{letter.title}” to Olive Owner: mailed"]


def test_the_link_to_the_full_case_file_says_that_it_is_private(village, permit):
    page = Visitor(village.clerk).open(permit.case)
    assert (
        "confidential: has private notes" in page
        and reverse("public_case_file", args=[permit.case.number]) in page.links
    )


def test_a_case_file_is_made_again_only_when_something_in_it_changes(village, violation):
    case, clerk = violation.case, village.by(village.clerk)

    def contents():
        return [CaseFile(case.pk, public=each).content_digest() for each in (False, True)]

    def changed_by(change):
        before = contents()
        change()
        return [old != new for old, new in zip(before, contents(), strict=True)]

    notes.add_note(case, text="He shouts.", **clerk)
    photo = steps.photo(village, "ruts.jpg", village.clerk, "gray")
    assert changed_by(lambda: village.file()) == [False, False]
    assert changed_by(lambda: notes.add_note(case, text="Again.", **clerk)) == [True, False]
    assert changed_by(lambda: files.attach([photo], case, audience="everyone")) == [True, True]
    assert changed_by(lambda: steps.notice(village, violation))[0]
    assert changed_by(lambda: village.configure(phone="262-555-0199")) == [True, True]
