"""The forms that the browser stories do not reach."""

from enforcement.models import Appeal, CitationAuthority, Complaint, DepositRate, LegalOffices
from tests.corrections.support import correct
from tests.enforcement import steps
from tests.reviews.support import march
from tests.shared.visitor import Visitor
from tests.village import fresh


def test_the_administrator_enters_what_the_board_decided(village):
    visitor, settings = Visitor(village.administrator), "/settings/enforcement/"
    assert settings in visitor.open("/settings/").links
    assert "where the court is" in visitor.open(settings, "offices/").send(court_name="Sample Court").problems
    visitor.open(settings, "offices/").save(court_name="Sample Court", court_address="5 Court St")
    visitor.open(settings, "deposits/").save(no_permit="$1,313.50", upkeep="187")
    visitor.open(settings, "deposits/").save(upkeep="")
    assert "whole number" in visitor.open(settings, "appeals/").send(days="2.5").problems
    visitor.open(settings, "appeals/").save(days="30")
    granted = {"officer": str(village.inspector.pk), "title": "Officer", "granted_in": "Res. 7", "on": "2/1/2027"}
    assert "30 days after" in visitor.open(settings, "officers/add/").save(**granted)
    assert (LegalOffices.load().court_name, DepositRate.schedule(march(1))) == ("Sample Court", {"no_permit": 131350})

    authority = CitationAuthority.of(village.inspector)
    visitor.open(settings, f"officers/{authority.pk}/end/").save(revoked_in="Res. 8", on="3/1/2027")
    assert CitationAuthority.of(village.inspector) is None


def test_each_remedy_through_its_page(village, permit, violation):
    steps.set_up_citations(village)
    reviewer = Visitor(village.reviewer)
    notice = reviewer.open(violation, "notice/")
    assert "a date from today on" in notice.send(action_2="Sweep.", due_2="3/2/2027").problems
    notice.send_letter(due_1="3/5/2027", action_2="Sweep.", due_2="3/2/2027")
    sweep = str(violation.actions.get(text="Sweep.").pk)
    reviewer.open(violation, "check/").send_letter(corrected="no", done=sweep, finding="The road is clean.")
    assert violation.actions.outstanding().count() == 1

    repair = {"place": "Mill Road", "land": "public", "reasons": "Mud.", "work": "Sweep it."}
    reviewer.open(violation, "repair/").send_letter(**repair)
    reviewer.open(violation, "revoke/").send_letter(reasons="Again and again.", due_on="3/9/2027")
    steps.serve(village, violation.orders.get(kind="revocation").letter)
    reviewer.open(violation, "forfeitures/").send_letter()
    reviewer.open(violation, "refer/").send_letter(relief="nuisance", reasons="No answer.")
    reviewer.open(f"/referrals/{violation.referrals.get().pk}/news/").save(outcome="Filed in circuit court.")
    reviewer.open(violation, "evidence/").save(note="Still muddy.")
    correct(village.reviewer, "violation", violation, requirement="195-8A(8)")
    assert "Filed in circuit court." in reviewer.open(violation)
    seen = Visitor(village.owner).open(violation)
    assert "Again and again." in seen and "attorney" not in seen

    reviewer.open(f"/orders/{violation.orders.get(kind='revocation').pk}/lift/").send_letter(reason="Stable.")
    assert fresh(permit).state == "active"
    assert "Dismissed" in reviewer.open(violation, "dismiss/").send_letter(reason="Wrong site.")


def test_a_citations_later_steps_through_their_pages(village, violation):
    steps.set_up_citations(village)
    clerk, citation = Visitor(village.clerk), f"/citations/{steps.cite(village, violation).number}/"
    clerk.open(citation, "deposit/").send_letter(method="Cash", statement_signed=True)
    assert "not paid" in clerk.open(citation, "reverse-deposit/").save(reason="Refunded.")
    assert "May 5, 2027 at 6:30 p.m." in clerk.open(citation, "court-date/").save(
        court_on="5/5/2027", court_time="6:30 pm"
    )
    assert "Dismissed or withdrawn" in clerk.open(citation, "outcome/").save(outcome="dismissed")


def test_a_phoned_complaint_is_recorded_with_its_true_date_and_linked(village):
    clerk, case = Visitor(village.clerk), steps.bare_site(village)
    clerk.open("/office/enforcement/complaint/").save(subject="runoff", place="Mill Road", on="2/26/2027")
    complaint = Complaint.objects.get()
    assert "Farm work." in clerk.open(complaint, "dismiss/").save(reason="Farm work.")
    clerk.open(complaint, "link/").save(case=case.number)
    assert "February 26, 2027" in clerk.open(case)
    assert "Max Mover" in clerk.open(case, "landowner/").save(
        owner_name="Max Mover", owner_address="9 Mill"
    ).visitor.open(case)


def test_a_case_too_old_for_the_list_is_named_by_its_number(village, monkeypatch):
    monkeypatch.setattr("portal.enforcement.questions.MOST_LISTED", 1)
    clerk, older, newer = Visitor(village.clerk), steps.bare_site(village), steps.bare_site(village)
    clerk.open("/office/enforcement/complaint/").save(subject="runoff", place="Mill Road")
    page = clerk.open(Complaint.objects.get(), "link/")
    assert newer.number in page and older.number not in page

    assert "No case has the number SW-0." in page.send(older="SW-0")
    page.save(older=older.number.lower())
    assert Complaint.objects.get().case == older


def test_a_neighbor_appeals_online_and_staff_match_or_return_it(village, permit):
    neighbor, clerk = Visitor(village.user("Nora Neighbor")), Visitor(village.clerk)
    details = {"standing": "aggrieved", "address": "8 Downhill Dr", "decision": "The barn.", "grounds": "Floods."}
    for _ in range(3):
        neighbor.open("/appeal/new/").save(**details)
    matched, returned, withdrawn = Appeal.objects.all()
    assert "Match it to its case today" in clerk.open("/") and matched.number in clerk.open("/office/enforcement/")

    letter = permit.case.letters.get(kind="permit")
    clerk.open(matched, "case/").save(case=permit.case.number).send_letter(letter=str(letter.pk))
    clerk.open(returned, "return/").save(reason="That is the county's permit.")
    neighbor.open(withdrawn, "withdraw/").save()
    assert [each.state for each in Appeal.objects.all()] == ["filed", "returned", "withdrawn"]
    assert "county's permit" in neighbor.open(returned)

    clerk.open(matched, "peril/").send_letter(facts="The open cut may fail.")
    steps.hear(village, matched)
    (notice,) = steps.pages_of(clerk.open(matched, "public-notice.pdf").body)
    assert "April 7, 2027 at 6:00 p.m." in notice and "no later than March 31, 2027" in notice
    page = clerk.open(matched, "decision/")
    assert "needs this finding" in page.send(outcome="variance", text="Granted.").problems
    page.send_letter(outcome="variance", text="Granted.", **steps.FINDINGS)
    assert "Variance granted" in neighbor.open(matched)
