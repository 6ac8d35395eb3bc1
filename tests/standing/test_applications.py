"""Where an application stands, and whose turn it is."""

from office.standing.parts.applications import AGENCY, ANSWER, BILL, DECIDE, FINISH
from ordinance.review import Kind
from reviews.services import contributions, filing
from tests.reviews.support import answer, approve, ask, ask_county, disapprove, march, sweep_on
from tests.shared.visitor import Visitor
from tests.standing.support import item, standing, tasks, the_task


def test_a_draft_is_its_applicants_task_and_staff_see_nothing_of_it(village):
    draft = village.draft(Kind.CERTIFICATION, case=village.file().case)
    assert the_task(village, draft, FINISH).path == draft.get_absolute_url()
    assert FINISH not in [each.kind for each in standing(village, draft).for_staff().tasks]
    filing.withdraw(draft, **village.by(village.owner))
    assert not tasks(village, draft, FINISH) and len(standing(village, draft).items) == 1


def test_a_running_clock_is_a_task_until_silence_approves_whether_or_not_that_is_recorded(village):
    application = village.file()
    review = the_task(village, application, DECIDE)
    assert (review.due_on, review.silence) == (march(15), "If we say nothing, it is approved by law.")
    village.go_to(march(16))
    assert not tasks(village, application, DECIDE)
    assert (item(village, application).state, item(village, application).may_work) == ("deemed_approved", True)
    sweep_on(village, march(16))
    assert not item(village, application).shown and not item(village, application).may_work


def test_each_open_request_is_the_turn_of_whoever_was_asked(village):
    application = village.file()
    ask(village, application), ask_county(village, application)
    assert [each.kind for each in tasks(village, application, DECIDE, ANSWER, AGENCY)] == [ANSWER, AGENCY]
    answer(village, application)
    assert [each.who for each in tasks(village, application, DECIDE, ANSWER, AGENCY)] == ["Sample County"]


def test_a_waiting_letter_stops_no_clock_and_belongs_to_its_own_application_only(village):
    village.configure(mail_tested=False)
    first = village.file()
    second = village.file(Kind.CERTIFICATION, case=first.case)
    disapprove(village, first)
    found = standing(village, first)
    assert [each.kind for each in found.tasks_on(second)] == [DECIDE]
    assert {each.kind.subject for each in found.tasks_on(first)} == {"applications", "letters"}


def test_an_exemption_approved_by_law_asks_staff_for_the_bill_until_it_is_sent(village):
    application = village.file(Kind.TECHNICAL_EXEMPTION)
    assert not tasks(village, application, BILL)
    village.go_to(march(30))
    assert the_task(village, application, BILL).path.endswith("/contribution/")
    contributions.add_contribution(
        application, watershed="Bark", lines=[("Basin", 900_00)], **village.by(village.reviewer)
    )
    assert not tasks(village, application, BILL)


def test_a_reviewer_may_find_that_no_contribution_is_due_and_public_work_owes_none(village):
    application, public = (
        village.file(Kind.TECHNICAL_EXEMPTION),
        village.file(Kind.TECHNICAL_EXEMPTION, publicly_funded=True),
    )
    approve(village, application), approve(village, public)
    assert tasks(village, application, BILL) and not tasks(village, public, BILL)
    page = Visitor(village.reviewer).open(application, "contribution/").preview(none_due="An off-site pond treats it.")
    assert "owes no contribution" in page
    page.save()
    assert not tasks(village, application, BILL)
