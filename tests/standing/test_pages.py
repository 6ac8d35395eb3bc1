"""Every page and answer that speaks of a permit says what its standing says."""

from datetime import date

import pytest
from django.urls import reverse

from cases.models import Office
from office.standing import storing
from office.standing.reading import standing_for
from ordinance.review import Kind
from reviews.models import Submission
from reviews.services import drafts, filing
from reviews.services.versions import Signature
from tests.enforcement import steps as enforcing
from tests.reviews.support import ask
from tests.shared.visitor import Visitor
from tests.village import BY_KIND

ORDER = "A stop-work order was issued on March 1, 2027."


@pytest.fixture
def permit(village):
    return village.approve_permit(village.file(address="5 Creek Rd"))


def status_page(permit):
    return Visitor().open(reverse("permit_status", args=[permit.number]))


def in_register(permit, status=""):
    rows = Visitor().open(f"/register/?status={status}").response.context["rows"]
    return [row["status"].label for row in rows if row["number"] == permit.number]


def api(user, path):
    return Visitor(user).open(f"/api/v1/{path}").response.json()


def test_a_stop_work_order_and_what_is_due_lead_every_page_of_the_holders(village, standing_at_once, permit):
    village.draft(title="Waiting shed")
    violation = enforcing.violation_on(village, permit.case)
    enforcing.serve(village, enforcing.notice(village, violation))
    order = enforcing.stop_work(village, violation)
    owner = Visitor(village.owner)

    for page in (owner.open(reverse("my_cases")), owner.open(permit), owner.open(permit.case)):
        assert page.text.index(ORDER) < page.text.index(enforcing.FENCE) and "Due March 5, 2027" in page
        assert order.letter.get_absolute_url() in page.links and b"tag-good" not in page.body
        assert "may go ahead" not in page and "notice of start" not in page.text.lower()
    mine = owner.open(reverse("my_cases")).text
    assert mine.index("Needs you (2)") < mine.index(ORDER) < mine.index("Waiting shed")
    assert ORDER in status_page(permit) and in_register(permit) == in_register(permit, "stopped") == ["Stop-work order"]
    [told] = api(village.owner, "permits?status=stopped")["items"]
    assert (told["status"], told["standing"], told["may_work"]) == ("active", "stopped", False)
    assert not api(village.clerk, f"cases/{permit.case.number}")["may_work"]


def test_a_permit_that_a_neighbor_appeals_is_stayed_on_the_case_and_the_status_page(village, standing_at_once, permit):
    assert "Work may go ahead" in status_page(permit) and api(village.owner, f"permits/{permit.number}")["may_work"]
    appeal = enforcing.opposed(village, permit.versions.get().letter)

    pages = [Visitor(user).open(where) for user in (village.owner, village.clerk) for where in (permit.case, permit)]
    for page in (*pages, status_page(permit), Visitor(village.owner).open(reverse("my_cases"))):
        assert "Stayed by an appeal" in page and "Only erosion control, inspection and repair may go on" in page
        assert "may go ahead" not in page
    neighbors = Visitor(appeal.user).open(reverse("my_cases"))
    assert appeal.get_absolute_url() in neighbors.links and permit.case.title not in neighbors
    assert "Nora" not in status_page(permit) and in_register(permit) == ["Stayed by an appeal"]
    assert (
        "Stayed by an appeal" in Visitor(village.clerk).open("/office/cases/?status=stayed").text.partition("1 case")[2]
    )
    assert api(village.clerk, f"cases/{permit.case.number}")["status"] == "stayed"


def test_a_held_office_says_the_same_of_a_permit_in_the_register_and_on_its_status_page(
    village, standing_at_once, permit
):
    review = village.file()
    village.go_to(date(2028, 1, 10))  # Both the permit's last day and the review's have passed.
    Office.objects.update(held_since=village.now)

    assert in_register(permit) == in_register(permit, "active") == ["In force"] and not in_register(permit, "expired")
    page = status_page(permit)
    assert "In force" in page and "restored from a backup" in page and "may go ahead" not in page
    [application] = api(village.clerk, f"cases/{review.case.number}")["applications"]
    assert (application["status"], application["due_on"]) == ("in_review", "2027-03-15")

    Office.objects.update(held_since=None)
    storing.outdate_all()
    assert in_register(permit) == ["Expired"] and "Expired" in status_page(permit)


def test_a_letter_that_waits_shows_only_on_its_own_application(village):
    waiting = village.file_on_paper()
    case = waiting.case
    other = filing.file_on_paper(
        Kind.APPLICABILITY_EXEMPTION,
        drafts.answers_so_far(case).changed(BY_KIND[Kind.APPLICABILITY_EXEMPTION]),
        signature=Signature(Submission.Method.PAPER, "Olive Owner", "Landowner"),
        received_on=village.now.date(),
        case=case,
        confirmed=True,
        **village.by(village.clerk),
    )
    letter = ask(village, waiting)
    standing, clerk = standing_for(case, village.now), Visitor(village.clerk)

    assert [bool(task.concerns(waiting)) for task in standing.tasks_on(letter)] == [True]
    assert not any(task.concerns(letter) for task in standing.tasks_on(other))
    assert "has not been sent" in clerk.open(waiting) and "has not been sent" not in clerk.open(other)
    assert clerk.open(case).text.count(f"Print and send “{letter.title}”") == 1
