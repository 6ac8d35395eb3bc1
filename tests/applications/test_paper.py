"""Paper in and paper out: keying in a filing, and the print tray."""

import re

import pytest

from cases.models import Case, Delivery, Document
from ordinance.review import Kind
from reviews.models import Application
from reviews.services import filing
from tests.ordinance.projects import ON_THE_CLOCK
from tests.pdf.samples import pages
from tests.reviews import support
from tests.reviews.support import april, due, letter_of, march, state, words
from tests.shared.visitor import Visitor, pdf

SITE = {
    "title": "Pole barn",
    "tax_keys": "MRTT 0336.011",
    "owner_name": "Pete Paper",
    "owner_address": "1 Oak St",
}
FORM = {**SITE, "description": "A pole barn.", "disturbed_sq_ft": "3,200"}
BY_KIND = {
    Kind.PERMIT: ({"disturbed_sq_ft": "2 acres"}, ["site_map", "erosion_plan", "cost_estimate"]),
    Kind.PRELIMINARY_LETTER: ({}, ["site_map", "preliminary_erosion_plan"]),
    Kind.CERTIFICATION: ({"plat_version": "Revision 2"}, ["plat"]),
    Kind.APPLICABILITY_EXEMPTION: ({"agency": "Sample County"}, ["agency_permit", "as_built", "recorded_agreement"]),
    Kind.TECHNICAL_EXEMPTION: ({"criteria": ["off_site"]}, ["exemption_map", "off_site_agreement"]),
}


@pytest.mark.parametrize("kind", ON_THE_CLOCK)
def test_each_kind_is_keyed_in_on_a_new_case_and_on_an_existing_one(village, clerk, kind):
    typed, slots = BY_KIND[kind]
    existing = village.file(Kind.CERTIFICATION if kind is Kind.PERMIT else Kind.PERMIT).case
    for page, known in ((clerk.open("/office/paper/"), FORM), (clerk.open(existing, "paper/"), {})):
        scans = {f"documents_{slot}_files": pdf(f"{slot}.pdf") for slot in slots}
        review = page.save(kind=kind.value, **{**known, **typed}, **scans)
        application = Application.objects.latest("pk")
        assert (application.kind, application.state, review.path) == (kind, "in_review", application.get_absolute_url())
        assert all(application.filed.answers.documents[slot] for slot in slots)
    assert application.case == existing and existing.owner.user == village.owner


def test_a_form_stamped_april_5_is_due_april_19_and_its_letters_print(village, clerk):
    village.go_to(april(7))
    page = clerk.open("/office/paper/")
    assert "in the future" in page.send(**FORM, received_on="4/8/2027").problems
    for _ in range(2):
        page.save(**FORM, received_on="4/5/2027")
    application = Application.objects.get()
    assert due(application) == april(19)
    assert "keyed in by Carl Clerk" in clerk.open(application.case)
    printed = pages(clerk.open("/office/to-print/").send("print").body)
    assert "April 19, 2027" in " ".join(" ".join(each.extract_text() for each in printed).split())


def test_three_pdfs_survive_abc_as_the_area(village, clerk):
    files = [pdf(f"sheet {number}.pdf", number) for number in (1, 2, 3)]
    page = clerk.open("/office/paper/").send(**{**FORM, "disturbed_sq_ft": "abc"}, documents_sketch_files=files)
    assert "“abc” is not a number" in page.problems
    page.save(disturbed_sq_ft="3200")
    filed = Document.objects.filter(pk__in=Application.objects.get().filed.answers.documents["sketch"])
    assert sorted(filed.values_list("name", "pages")) == [(f"sheet {number}.pdf", number) for number in (1, 2, 3)]


def test_a_scan_that_this_project_did_not_need_is_still_filed(village, clerk):
    review = clerk.open("/office/paper/").save(**FORM, owner_installs=True, documents_site_map_files=pdf("map.pdf"))
    assert "map.pdf" in review and Application.objects.get().filed.answers.contractor.name == "Pete Paper"


def test_a_filing_whose_period_has_run_out_needs_confirming(village, clerk):
    page = clerk.open("/office/paper/").send(**FORM, received_on="1/4/2027", unsigned=True)
    assert not Case.objects.exists()
    page.save(confirmed=True)
    assert (Application.objects.get().state, Application.objects.get().filed.signer) == ("deemed_approved", "")


def test_a_case_is_opened_without_an_application_and_found_again(village, clerk):
    page = clerk.open("/office/open-case/")
    assert "Enter a tax key" in page.send(**{**SITE, "tax_keys": ""}).problems
    page.save(**SITE)
    number = Case.objects.get().number
    for query, found in (("pete barn", True), ("mrtt0336011", True), ("pond", False), ("%25", False), ("%00x", False)):
        assert (number in clerk.open(f"/office/cases/?q={query}&page=x")) is found, query
    clerk.open(Case.objects.get(), "paper/").save(description="A barn.", disturbed_sq_ft="3200")


def test_a_printed_code_brings_a_paper_applicant_online(village, clerk, owner):
    case = village.file_on_paper().case
    clerk.open(case, "people/code/").save()
    old, new = (re.search(r"\w{4}-\w{4}-\w{4}\b", words(each))[0] for each in case.letters.filter(kind="claim_code"))
    page = owner.open("/claim/")
    assert "wrong, has expired" in page.send(code=old).problems
    assert page.save(code=f" {new.lower()} ").path == case.get_absolute_url()


def test_a_letter_on_paper_counts_only_once_it_is_recorded_as_sent(village, reviewer, clerk):
    application = village.file_on_paper()
    assert "print tray" in reviewer.open(application, "ask/").send_letter(items="Show the stockpile.")
    assert state(application) == "in_review"
    village.go_to(march(3))
    letter, tray = letter_of(application, "request"), clerk.open("/office/to-print/")
    assert "at least one" in tray.send(delivery=[])
    picked = [str(letter.deliveries.get(is_addressee=True).pk)]
    tray.send("print")
    tray = clerk.open("/office/to-print/")
    refused = tray.send(delivery=picked, how="handed_over", on="3/4/2027")
    assert "in the future" in refused
    assert (refused.form.values["delivery"], refused.value("how")) == (picked, "handed_over")
    refused.save(on="3/2/2027")
    assert state(application) == "waiting"
    assert list(Delivery.objects.filter(state="sent").values_list("how", "sent_on")) == [("handed_over", march(2))]


def test_an_unsent_decision_is_marked_as_not_in_effect_and_can_be_taken_back(village, reviewer, owner):
    village.configure(mail_tested=False)
    application = village.file()
    letter = support.disapprove(village, application)
    assert "Not yet in effect" in owner.open(letter)
    assert "uphill" not in owner.open(application).text + owner.open(application.case).text
    reviewer.open(letter, "take-back/").save()
    assert owner.open(letter).status == owner.open(letter, "pdf/").status == 404
    assert letter.title not in reviewer.open("/office/to-print/") and state(application) == "in_review"


def test_staff_cannot_print_or_record_letters_on_their_own_case(village):
    village.configure(mail_tested=False)
    mine = village.file(by=village.clerk).case.letters.get().deliveries.get()
    village.file()
    tray = Visitor(village.clerk).open("/office/to-print/")
    assert "no longer in the tray" in tray.send("print", delivery=mine.pk)
    tray.send(delivery=mine.pk)
    assert Delivery.objects.get(pk=mine.pk).state == "to_print"


def test_a_paper_filing_shows_an_earlier_pictured_plan_in_words_and_files_only_what_is_keyed(village, clerk):
    earlier = village.file(measures=["straw_logs"], covers=["sod"])
    filing.withdraw(earlier, **village.by(village.owner))
    page = clerk.open(earlier.case, "paper/")
    assert "Straw logs will be staked" in page.value("controls")

    page.save(sequence="Fence, dig, seed.", controls="Silt fence.", stabilization="Seed.")
    narrative = dict(earlier.case.applications.latest("pk").filed.summary)["Erosion control"]
    assert [text for _, text in narrative] == ["Fence, dig, seed.", "Silt fence.", "Seed."]
