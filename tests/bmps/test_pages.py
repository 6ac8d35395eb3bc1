from datetime import date

from ordinance.towns import load
from permits.models.bmps import Practice
from permits.services.bmps import upkeep
from reviews.services import drafts
from tests.bmps import steps
from tests.pdf.samples import pages, words
from tests.shared.visitor import Visitor, pdf
from tests.village import SUBDIVISION, fresh

ALL_MET = dict.fromkeys(load().lists["agreement_provisions"], "met")


def test_the_draft_goes_in_with_the_application_and_its_faults_become_comments(village):
    application = village.draft(**SUBDIVISION)
    case, owner, reviewer = application.case, Visitor(village.owner), Visitor(village.reviewer)
    assert "Have the portal draft it" in owner.open(application)
    assert "needs the details" in owner.open(case, "agreement/send-draft/").send().problems
    page = owner.open(case, "practices/add/").save(name="Pond 1", kind="wet_pond", location="Outlot 1", access_ft="12'")
    assert "12 ft wide" in page
    details = owner.open(case, "agreement/details/")
    assert (details.value("owners"), details.value("tax_keys")) == ("Olive Owner", "MRTT 0336.011")
    details.save(legal_description="Lots 1 to 9.", maps_files=pdf())
    assert "In your application" in owner.open(case, "agreement/send-draft/").save()
    assert reviewer.open(case, "agreement/").status == 404
    page = owner.open(case, "agreement/details/").save(legal_description="Lots 1 to 10.")
    assert "have changed since" in page
    assert "have changed since" not in owner.open(case, "agreement/send-draft/").save()

    village.submit(application)

    drafted = case.agreements.get().drafted_pdf
    assert fresh(application).filed.answers.documents["maintenance_agreement"] == [drafted.pk]
    assert "not approved yet" in reviewer.open(application)
    assert "waiting for the office's review" in reviewer.open(case, "agreement/")
    assert reviewer.open(drafted).status == 200
    review = reviewer.open(f"/agreements/{case.agreements.get().pk}/review/")
    assert "allows no exception" in review.send(**ALL_MET).problems
    review.send_letter(**{**ALL_MET, "access": "unmet"})
    assert (application.comments.get().section, fresh(application).state) == ("195-12B(5)", "in_review")

    owner.open(case, "agreement/send/").save(documents_files=pdf("Our own.pdf"))
    own = case.agreements.get().version.documents.get()
    assert own.pk in drafts.working_answers(drafts.working_copy(fresh(application), village.owner)).document_ids
    assert "has been sent in" in reviewer.open("/")


def test_recording_an_easement_and_a_modification(village):
    permit = steps.permitted(village)
    clerk, reviewer = Visitor(village.clerk), Visitor(village.reviewer)
    clerk.open(permit.case, "agreement/")
    steps.add_pond(village, permit.case)
    steps.review(village, agreement := permit.case.agreements.get())
    url, stamp = f"/agreements/{agreement.pk}/", {"document_number": "47", "recorded_on": "3/1/2027"}
    clerk.open(url, "recorded/").save(**stamp, plat_number="46", documents_files=pdf())
    stamp["document_number"] = "48"
    assert "Lots 3 to 5" in clerk.open(url, "easement/").save(**stamp, description="Lots 3 to 5", documents_files=pdf())

    change = {"text": "Mow twice.", "reason": "Brush.", "keeps_provisions": True}
    assert "semicolons" in reviewer.open(url, "modify/").send(**change, other_owners="Lou Lot").problems
    assert "from April 1, 2027" in reviewer.open(url, "modify/").send_letter(**change)
    village.go_to(date(2027, 4, 1))
    assert "Adopt it or drop it" in reviewer.open("/")
    url = f"/modifications/{agreement.modifications.get().pk}/"
    reviewer.open(url, "adopt/").send_letter()
    assert reviewer.open(url, "modification.pdf").body.startswith(b"%PDF")


def test_an_older_pond_is_found_and_a_paper_application_starts_from_it(village):
    clerk = Visitor(village.clerk)
    page = clerk.open("/practices/add/").send(name="Mill pond", kind="wet_pond", location="Mill Rd", tax_keys="A 1.001")
    assert "name and address" in page.problems
    page.save(responsible_name="Mill HOA", responsible_address="1 Mill Rd")
    for asked in ("mill hoa", "a1001", "BMP-2027"):
        assert "Mill pond" in clerk.open(f"/practices/?q={asked}&show=due")
    assert "No practice matches" in clerk.open("/practices/?q=%00x&show=nonsense&page=x")
    assert "Inspect Mill pond" in clerk.open("/")

    pond = Practice.objects.get()
    clerk.open(pond, "paper/").save(disturbed_sq_ft="500")

    filed = pond.repair_cases.get().applications.get().filed.answers
    assert (filed.owner.name, filed.tax_keys, filed.bmp_maintenance) == ("Mill HOA", ["A 1.001"], True)
    assert pond.repair_cases.get().number in clerk.open(pond)


def test_a_ponds_owner_starts_a_dredging_application_with_their_own_details_and_a_stranger_with_the_name(village):
    pond = steps.pond_in_service(village)
    who = pond.responsible
    for user, role, address in ((village.owner, "owner", who.address), (village.user("Dan Dredger"), "contractor", "")):
        size = Visitor(user).open(pond, "apply/").save(role=role)
        assert f"Maintenance of {pond.name}" in size
        details = size.save(disturbed_sq_ft="5,000")
        assert (details.value("owner_name"), details.value("owner_address")) == (who.name, address)


def test_the_builder_sees_nothing_of_a_later_owners_notices(village):
    pond, owner = steps.pond_in_service(village), Visitor(village.owner)
    steps.sell(village, pond)
    steps.require(village, pond, repairs="Trap the muskrats.")

    assert "muskrats" in Visitor(village.clerk).open(pond)
    for page in (owner.open(pond), owner.open(pond.case)):
        assert page.status == 200
        assert "muskrats" not in page and "Repairs due" not in page and "Outlot Ct" not in page


def test_an_owner_answers_a_notice_and_staff_refuse_then_accept(village):
    pond, inspector = steps.pond_in_service(village), Visitor(village.inspector)
    assert "whole number" in inspector.open(pond, "schedule/").send(months="1.5").problems
    inspector.open(pond, "require/").send_letter(repairs="Mow.")
    url = f"/upkeep-notices/{pond.notices.get().pk}/"
    Visitor(village.owner).open(url, "answer/").save(work_done=True)
    assert "says that the work on Pond 1" in inspector.open("/")
    assert "Say why" in inspector.open(url, "decide/").send(decision="refuse").problems
    inspector.open(url, "decide/").send_letter(decision="refuse", note="Half is left.")
    steps.deliver_the_email()
    inspector.open(url, "decide/").send_letter(decision="accept", note="Mown now.")
    assert pond.notices.get().state == "done"


def test_close_out_pages_take_the_certifier_the_changed_summaries_and_the_cover(village):
    permit, owner, inspector = steps.permitted(village), Visitor(village.owner), Visitor(village.inspector)
    assert "asked for on March 1, 2027" in owner.open(permit, "close-out/ask/").save()
    page = owner.open(permit, "close-out/verification/send/").send(
        documents_files=pdf(), certifier="Edna Engineer", design_changes="A lower weir."
    )
    assert "Attach the design summaries" in page.problems
    assert "Edna Engineer, Engineer licensed in Wisconsin" in page.save(summaries_files=pdf(pages=2))
    assert "A lower weir." in inspector.open(permit, "close-out/verification/finding/")
    assert "3. Verification of plantings" in owner.open(permit, "close-out/plantings/send/").save(documents_files=pdf())

    finding = inspector.open(permit, "close-out/final_inspection/finding/")
    page = finding.send(status="met", cover_percent="65%", note="Thin.")
    assert "not stabilized" in page.problems
    assert "Plant cover: 65 percent" in page.send_letter(status="not_met")


def test_anyone_can_have_the_sample_form(village):
    text = " ".join(map(words, pages(Visitor().open("/sample-agreement.pdf").body)))
    assert "Village of Sampleton" in text and "195-12" in text


def test_work_by_the_village_leaves_today_when_staff_choose_to_recover_nothing(village):
    pond, clerk = steps.pond_in_service(village), Visitor(village.clerk)
    notice = steps.require(village, pond)
    village.go_to(date(2027, 4, 5))
    done = {"work": "Cleared it.", "notice": notice, **village.by(village.inspector)}
    work, _ = (upkeep.record_work(pond, cents=cents, **done) for cents in (41_00, 950_00))
    assert "cost $41.00" in clerk.open("/")
    assert "Recover nothing" in clerk.open(pond)
    page = clerk.open(f"/upkeep-work/{work.pk}/charge/?nothing")

    assert "Staff chose to recover nothing" in page.save(reason="Less than the postage.")

    assert "cost $41.00" not in clerk.open("/") and "cost $950.00" in clerk.open("/")
    owner = Visitor(village.owner)
    assert "postage" in clerk.open(pond.case) and "postage" not in owner.open(pond.case)
    assert "recover nothing" not in owner.open(pond)
    page = clerk.open(f"/upkeep-work/{work.pk}/charge/").send_letter()  # Nothing was promised.
    assert "Special charge SC-2027-0001" in page and "chose to recover nothing" not in page
