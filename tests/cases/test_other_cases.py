"""A page that one may open, sent the id of a record that belongs to another case."""

import pytest

from cases.models import Delivery
from enforcement.models import Appeal, Violation
from enforcement.services import complaints
from tests.enforcement import steps
from tests.reviews.support import disapprove
from tests.shared.visitor import ORIGIN, Page, Visitor
from tests.village import fresh


@pytest.fixture
def theirs(village):
    """Another applicant's application, with a plan whose name gives it away."""
    stranger = village.user("Sam Stranger")
    plan = village.upload("secret-plan.pdf", by=stranger)
    application = village.file(by=stranger, documents={"other": [plan.pk]})
    application.plan = fresh(plan)
    assert application.plan.case == application.case
    return application


def forge(page, **fields):
    """Sends values that the page did not offer."""
    response = page.visitor.client.post(page.url, {**page.filled(), **fields}, follow=True, headers=ORIGIN)
    return Page(page.visitor, response)


def test_anothers_document_cannot_be_brought_onto_ones_own_case(village, owner, clerk, theirs):
    mine, plan = village.file(), theirs.plan.pk
    answer = owner.open(mine, "answer/")
    owner.in_background(answer.url, {**answer.filled(), "documents_other": plan})
    pages = [
        owner.open(answer.url),
        forge(answer, documents_other=plan, note="See the plan."),
        forge(owner.open(mine.case, "message/"), text="See the plan.", documents=plan),
        forge(clerk.open(mine.case, "message/"), text="See the plan.", documents=plan),
        owner.open(mine.case, "documents/"),
    ]
    assert [page for page in pages if "secret-plan" in page or page.status != 200] == []
    assert fresh(theirs.plan).case == theirs.case and owner.open(theirs.plan).status == 404


def test_an_appeal_cannot_name_anothers_letter(village, owner, theirs):
    disapprove(village, theirs)
    letter = theirs.case.letters.last()
    page = forge(owner.open(village.file().case, f"appeal/?letter={letter.pk}"), letter=letter.pk, grounds="Wrong.")
    assert "Which decision?" in page.problems and letter.title not in page and not Appeal.objects.exists()


def test_a_comment_cannot_point_to_anothers_document(village, reviewer, theirs):
    mine = village.file()
    assert forge(reviewer.open(mine, "comments/"), text="See it.", document=theirs.plan.pk).problems
    assert not mine.comments.exists()


def test_a_violation_cannot_take_anothers_complaint_or_people(village, clerk, theirs):
    complaint = steps.complain(village)
    complaints.link(complaint, theirs.case, **village.by(village.clerk))
    page = clerk.open(village.file().case, f"enforcement/open/?complaint={complaint.pk}")
    assert forge(page, description="Mud.", responsible=theirs.case.owner.pk).problems
    assert not forge(page, description="Mud.").problems
    assert Violation.objects.count() == 1 and not complaint.violations.exists()


def test_a_clerk_who_is_a_party_cannot_reach_their_cases_papers_through_the_offices_pages(village):
    village.file_on_paper()
    case, pat = village.file_on_paper().case, village.user("Pat Party", "clerk")
    private = village.upload("staff-only.pdf", by=village.clerk)
    private.case = case
    private.save()
    case.parties.create(role="engineer", name=pat.name, user=pat, started_on=case.opened_on)
    delivery, visitor = Delivery.objects.filter(letter__case=case, state="to_print").first(), Visitor(pat)
    tray = visitor.open("/office/to-print/")
    assert "no longer in the tray" in forge(tray, delivery=delivery.pk, print="")
    forge(tray, delivery=delivery.pk)
    assert fresh(delivery).state == "to_print"
    appeal = steps.appeal_as_neighbor(village, village.user("Nora Neighbor"))
    for path in (f"/appeals/{appeal.number}/files/", "/office/import/permits/", "/documents/", "/evidence/"):
        assert visitor.open(f"{path}{private.pk}/").status == 404
