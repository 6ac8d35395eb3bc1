"""Whatever a form recorded about a complaint, a violation or an appeal can be put right."""

import pytest

from cases.services.fees.account import balance
from enforcement.models import Order
from enforcement.services import appeals, citations, complaints, court, hearings, notices, orders, violations
from office.case_file.selection import Selection
from office.endings.violations import dismiss
from tests.corrections.support import correct, correction_page
from tests.enforcement import steps
from tests.reviews.support import april, disapprove, march, words
from tests.shared.visitor import Visitor
from tests.standing.support import standing
from tests.village import fresh


def correction_on(case):
    return case.letters.filter(kind="record_corrected").last()


def test_a_complaint_linked_to_the_wrong_case_moves_with_its_photos(village, permit):
    wrong, right, picture = permit.case, steps.bare_site(village), steps.photo(village)
    complaint = steps.complain(village, photos=[picture])
    complaints.link(complaint, wrong, **village.by(village.clerk))

    page = correct(village.clerk, "complaint", complaint, number=right.number, reporter="Nora Nabor")

    assert (fresh(complaint).case, fresh(picture).case, fresh(picture).audience) == (right, right, "staff")
    assert f"Case: was {wrong.number}, now {right.number}" in page and "was Nora Neighbor, now Nora Nabor" in page
    public = Selection(wrong, public=True)
    assert public.complaints == [] and "was not about this case" in public.events[-1].summary
    assert "Nora" not in Visitor(village.owner).open(wrong) and not correction_on(wrong)


def test_a_complaint_dismissed_by_mistake_is_new_again(village):
    complaint = steps.complain(village)
    complaints.dismiss(complaint, reason="Farm work.", **village.by(village.clerk))
    assert "was Farm work." in correct(village.clerk, "complaint-handling", complaint)
    assert (fresh(complaint).dismissal, fresh(complaint).handled_on) == ("", None)


def test_emergency_work_remembered_after_the_violation_closed_is_recorded_and_billed(village, violation):
    village.go_to(march(5))
    steps.close(village, violation)
    village.go_to(march(20))
    page = Visitor(village.inspector).open(violation, "emergency/")
    typed = {"ground": "threat", "finding": "Rain was due.", "work": "Rebuilt the berm."}
    assert "was corrected on March 5, 2027" in page.send(**typed).problems

    page.send_letter(**typed, on="3/2/2027")

    assert "violations.recover" in steps.on_today(village, violation) and fresh(violation).state == "corrected"
    steps.recover(village, violation.emergency_work.get(), "bill", 400_00)
    assert balance(violation.case) == 400_00


def test_a_wrong_cost_is_canceled_and_asked_for_again(village, violation):
    work = steps.emergency(village, violation)
    correct(village.clerk, "emergency-cost", steps.recover(village, work, "bill", 7000_00))
    assert balance(violation.case) == 0 and "violations.recover" in steps.on_today(village, violation)
    assert "$7,000.00 | Entered by mistake" in words(correction_on(violation.case))


def test_emergency_work_is_corrected_in_its_waiting_notice_or_struck_with_its_costs(village, violation):
    work = steps.emergency(village, violation)
    steps.recover(village, work, "bill", 700_00)
    correct(village.clerk, "emergency-work", work, work="Rebuilt the outlet.")
    assert "Rebuilt the outlet." in words(fresh(work.letter))

    correct(village.clerk, "emergency-work", work, mistake=True)
    assert balance(violation.case) == 0 and fresh(work.letter).canceled
    assert "violations.recover" not in steps.on_today(village, violation)


def test_whoever_was_served_is_told_of_a_violations_true_facts(village, violation):
    steps.serve(village, steps.notice(village, violation))
    steps.close(village, violation)
    correct(village.inspector, "violation", violation, began_on="2/20/2027")
    assert "First day | March 1, 2027 | February 20, 2027" in words(correction_on(violation.case))

    correct(village.inspector, "violation-end", violation, ended_on="2/25/2027")
    assert fresh(violation).forfeiture(march(9)).offenses == 6


@pytest.mark.parametrize("dismissed", [True, False])
def test_a_violation_ended_by_mistake_is_open_again_with_its_order_and_its_hold(village, permit, violation, dismissed):
    steps.serve(village, steps.notice(village, violation))
    lifted_before = steps.stop_work(village, violation)
    orders.lift(lifted_before, reason="Stable.", **village.by(village.inspector))
    order = steps.stop_work(village, violation)
    if dismissed:
        dismiss(violation, reason="Wrong lot.", **village.by(village.inspector))
    else:
        steps.close(village, violation)

    correct(village.inspector, "violation-end", violation, mistake=True)

    assert (fresh(violation).state, fresh(violation.hold).lifted_on) == ("served", None)
    assert Order.objects.in_force().get() == order and standing(village, permit).status.key == "stopped"
    assert "no longer lifted" in words(correction_on(permit.case))


def test_an_orders_date_and_its_lifting_can_be_corrected(village, permit, violation):
    order = steps.revoke(village, violation)
    correct(village.reviewer, "order", order, due_on="3/9/2027")
    orders.lift(order, reason="Stable.", **village.by(village.reviewer))
    assert correction_page(village.inspector, "order-lifting", order).status == 404

    correct(village.reviewer, "order-lifting", order)

    assert (fresh(order).due_on, fresh(permit).state) == (march(9), "revoked")


def test_the_lesser_records_of_a_violation_can_be_struck(village, violation):
    by = village.by(village.clerk)
    steps.set_up_citations(village)
    notice = village.post(steps.notice(village, violation))
    check = notices.check_receipt(notice, how="phone", received=True, **by)
    action = violation.actions.get()
    violations.find_unfixed(violation, finding="Mud.", done=[action.pk], **by)
    violations.report_fix(violation, note="Done.", **by)
    cited = steps.cite(village, violation)
    steps.serve(village, cited.letter)
    citations.record_outcome(cited, outcome="not_guilty", **by)
    referral = court.refer(violation, relief=["injunction"], reasons="No answer.", **by)
    village.post(referral.letter)

    correct(village.clerk, "remedial-action", action, done_on="")
    correct(village.clerk, "reported-fix", violation.fixes.get(), note="Half done.")
    correct(village.clerk, "receipt-check", check, received="no", note="No answer.")
    for slug, row in {"receipt-check": check, "reported-fix": violation.fixes.get(), "citation-outcome": cited}.items():
        correct(village.clerk, slug, row, mistake=True)
    correct(village.clerk, "referral", referral)

    assert steps.on_today(village, violation) == ["violations.action", "violations.court", "violations.check_receipt"]
    assert correction_on(violation.case).private and "eferral" not in Visitor(village.owner).open(violation.case)
    assert "Violation V-2027-0001" in Visitor(village.clerk).open(violation.case, "correct/")


def test_an_affirmance_recorded_as_a_reversal_gives_the_permit_back(village, permit):
    steps.start_work(permit)
    appeal = steps.opposed(village, permit.versions.get().letter)
    steps.rule(village, appeal, "reversed")

    correct(village.clerk, "appeal-end", appeal, outcome="affirmed")

    assert (fresh(appeal).state, fresh(appeal).left_to_staff, fresh(permit).state) == ("affirmed", False, "active")
    assert standing(village, permit).may_work and permit.case.applications.get().state == "approved"
    letter = correction_on(permit.case)
    assert "Outcome | Reversed | Affirmed" in words(letter) and f"Permit {permit.number} is in force." in words(letter)
    assert {each.name for each in letter.deliveries.all()} == {"Nora Neighbor", "Olive Owner"}
    assert letter in appeal.letters.all()


def test_a_reversal_recorded_as_an_affirmance_takes_effect_from_its_true_day(village, permit):
    appeal = steps.opposed(village, permit.versions.get().letter)
    steps.rule(village, appeal, "affirmed")
    village.go_to(april(20))

    correct(village.clerk, "appeal-end", appeal, outcome="reversed", on="4/7/2027")

    assert (fresh(permit).state, fresh(permit).ended_on, fresh(permit).held_cents) == ("void", april(7), 0)


def test_a_new_date_and_condition_for_a_won_appeal_make_no_second_permit(village):
    application = village.file()
    appeal = steps.appeal(village, disapprove(village, application))
    steps.rule(village, appeal, "reversed", conditions=["Double the fence."])

    correct(village.clerk, "appeal-end", appeal, on="4/7/2027", conditions="Triple the fence.")

    permit = application.case.permits.get()
    assert (permit.state, permit.approved_on, permit.special_conditions) == (
        "approved",
        april(7),
        ["Triple the fence."],
    )
    assert (fresh(application).decided_on, fresh(appeal).left_to_staff) == (april(7), False)


@pytest.mark.parametrize("ending", ["withdrawn", "reversed", "overturned", "peril"])
def test_a_stay_that_was_ended_by_mistake_goes_on(village, violation, ending):
    order, by = steps.stop_work(village, violation), village.by(village.clerk)
    appeal, slug = steps.appeal(village, order.letter), "appeal-end"
    if ending == "withdrawn":
        appeals.withdraw(appeal, **by)
    elif ending == "peril":
        appeals.certify_peril(appeal, facts="The bank may fall.", **by)
        slug = "appeal-peril"
    else:
        steps.rule(village, appeal, "reversed")
    if ending == "overturned":
        hearings.record_court_order(appeal, remanded=False, text="Wrong.", **village.by(village.clerk))
        slug = "court-order"

    correct(village.clerk, slug, appeal, mistake=True)

    assert fresh(appeal).stays and fresh(order.letter).stayed and fresh(order).lifted_on is None


def test_an_appeal_of_the_wrong_decision_stays_the_right_one(village, violation):
    notice, order = village.post(steps.notice(village, violation)), steps.stop_work(village, violation)
    appeal = steps.appeal(village, order.letter)
    correct(village.clerk, "appeal", appeal, letter=str(notice.pk))
    assert (fresh(notice).stayed, fresh(order.letter).stayed) == (True, False)


def test_an_appeal_matched_to_the_wrong_case_is_matched_again(village, permit):
    right, neighbor = steps.permitted(village), village.user("Nora Neighbor")
    survey = village.upload("survey.pdf", by=neighbor)
    appeal = steps.appeal_as_neighbor(village, neighbor, documents=[survey])
    appeals.match(appeal, permit.case, letter=permit.versions.get().letter, **village.by(village.clerk))

    correct(village.clerk, "appeal", appeal, mistake=True)
    appeals.match(appeal, right.case, letter=right.versions.get().letter, **village.by(village.clerk))

    assert (standing(village, permit).may_work, standing(village, right).may_work) == (True, False)
    assert fresh(survey).case == right.case and not permit.case.holds.filter(lifted_on=None).exists()


def test_an_appeal_returned_by_mistake_keeps_its_date(village):
    appeal = steps.appeal_as_neighbor(village, village.user("Nora Neighbor"))
    appeals.send_back(appeal, reason="Not ours.", **village.by(village.clerk))
    village.go_to(march(9))
    correct(village.clerk, "appeal-end", appeal)
    assert (fresh(appeal).state, fresh(appeal).filed_on) == ("received", march(1))


def test_a_notice_and_a_revocation_that_never_went_do_not_count(village, permit, violation):
    notice, order = village.post(steps.notice(village, violation)), steps.revoke(village, violation)
    for letter in (notice, order.letter):
        correct(village.clerk, "sending", fresh(letter).addressed, mistake=True)
    assert (fresh(violation).state, fresh(permit).state) == ("notice_written", "active")
