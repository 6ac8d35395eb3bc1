from datetime import date

import pytest

from accounts.refusals import NeedsConfirmation, NotAllowed
from cases.access import locked
from cases.letters import issuing
from cases.models import Case, Mail
from cases.services import holds
from enforcement.models import Action, Violation
from enforcement.services import notices, sites, violations
from enforcement.suggestions import suggestions
from office.background import sweep
from office.endings import violations as endings
from office.letters import deliveries
from office.standing.parts import violations as part
from permits.services.assurances import releases
from tests.enforcement import steps
from tests.permits.steps import settle_conditions, terminate
from tests.reviews.support import bring_in, march, refused, words
from tests.shared.visitor import Visitor
from tests.standing.support import tasks, the_task
from tests.village import fresh


def labels(village):
    return [key.removeprefix("violations.") for key in steps.on_today(village, Violation.objects.get())]


def test_an_open_violation_holds_back_release_and_termination_until_it_is_closed(village, permit, violation):
    settle_conditions(village, permit)
    with refused("Violation V-2027-0001 is open: not maintaining"):
        terminate(village, permit)
    with refused("Violation V-2027-0001 is open"):
        releases.release_part(permit, cents=1000, reason="Half is built.", **village.by(village.reviewer))
    with refused("cannot be lifted by hand"):
        holds.lift(violation.hold, **village.by(village.clerk))

    steps.close(village, violation)
    terminate(village, permit)
    assert fresh(permit).state == "terminated"


def test_email_never_serves_a_notice(village, violation):
    letter = steps.notice(village, violation)
    delivery = letter.deliveries.get(is_addressee=True)
    assert (delivery.state, delivery.mail.to) == ("to_print", village.owner.email)
    assert (fresh(violation).state, labels(village)) == ("notice_written", ["serve"])

    village.go_to(march(3))
    steps.serve(village, letter, "certified", on=march(2), served_by="Carl Clerk", tracking_number="9407 1")
    delivery = fresh(delivery)
    assert (delivery.sent_on, delivery.served_by, delivery.tracking_number) == (march(2), "Carl Clerk", "9407 1")
    assert (fresh(violation).state, labels(village)) == ("served", ["action", "check_receipt"])

    notices.check_receipt(letter, how="phone", received=False, note="No answer.", **village.by(village.clerk))
    assert labels(village) == ["action"]


def test_a_notice_handed_over_needs_no_check_of_receipt(village, violation):
    letter = steps.notice(village, violation)
    steps.serve(village, letter)
    assert labels(village) == ["action"]
    with refused("recorded as mailed"):
        notices.check_receipt(letter, how="phone", received=True, **village.by(village.clerk))


def test_an_inspector_records_the_service_of_enforcement_papers_only(village):
    receipt = village.file_on_paper().case.letters.get(kind="receipt")
    with pytest.raises(NotAllowed):
        steps.serve(village, receipt)


def test_a_notice_gives_the_violation_and_its_schedule_and_copies_each_party_once(village, permit):
    bring_in(village, permit.case, village.user("Edna Engineer"))
    letter = steps.notice(village, steps.violation_on(village, permit.case, requirement="195-8A(8)"))
    for expected in ("195-13A(5) and 195-8A(8)", "Soil is washing", f"{steps.FENCE} | March 5, 2027", "$100 to $1,000"):
        assert expected in words(letter)
    assert sorted(letter.deliveries.values_list("name", flat=True)) == ["Edna Engineer", "Gus Grader", "Olive Owner"]


def test_an_overdue_action_is_on_the_queue_and_staff_are_told_once(village, violation):
    steps.serve(village, steps.notice(village, violation))
    village.go_to(march(5))
    assert not the_task(village, violation, part.ACTION).is_overdue(village.now)
    for day in (6, 6, 7):
        village.go_to(march(day))
        assert sweep(village.now) == 0
    assert the_task(village, violation, part.ACTION).is_overdue(village.now)
    assert Mail.objects.filter(to=village.inspector.email, subject__contains="overdue").count() == 1


def test_a_new_notice_replaces_the_dates_and_must_itself_be_served(village, violation):
    steps.serve(village, steps.notice(village, violation))
    village.go_to(march(8))
    second = steps.notice(village, violation, due=march(19))
    assert "replaces our notice of March 1, 2027" in words(second)
    assert [action.due_on for action in Action.objects.outstanding()] == [march(19)]
    assert labels(village) == ["serve"]


def test_a_reported_fix_closes_nothing_until_staff_verify_it(village, violation):
    steps.serve(village, steps.notice(village, violation))
    picture = steps.photo(village, by=village.owner)
    violations.report_fix(violation, note="Fence is up.", photos=[picture], **village.by(village.owner))
    assert (fresh(violation).state, list(violation.evidence.all())) == ("fix_reported", [picture])
    with pytest.raises(NotAllowed):
        endings.close(violation, finding="Trust me.", **village.by(village.owner))

    village.go_to(march(8))
    assert "Overdue" not in Visitor(village.owner).open(violation)

    letter = violations.find_unfixed(violation, finding="A gap is left.", **village.by(village.inspector))
    assert fresh(violation).state == "served" and steps.FENCE in words(letter)
    assert "Overdue" in Visitor(village.owner).open(violation)

    village.go_to(march(12))
    steps.close(village, violation, ended_on=march(10))
    assert fresh(violation).forfeiture(date(2027, 6, 1)).offenses == 10


def test_reporting_a_fix_does_not_stand_in_for_service(village, violation):
    steps.notice(village, violation)
    violations.report_fix(violation, note="Done.", **village.by(village.owner))
    violations.find_unfixed(violation, finding="It is not.", **village.by(village.inspector))
    assert fresh(violation).state == "notice_written"


def test_a_site_with_no_known_owner_can_have_a_violation_but_no_notice_yet(village):
    violation = steps.violation_on(village, steps.bare_site(village))
    with refused("nobody to write to"):
        steps.notice(village, violation)
    owner = {"owner_name": "Max Mover", "owner_address": "9 Mill Road"}
    sites.name_landowner(violation.case, **owner, **village.by(village.inspector))
    assert steps.notice(village, violation).content["addressee"] == ["Max Mover", "9 Mill Road"]
    with pytest.raises(NeedsConfirmation, match="no permit in force"):
        steps.close(village, violation)


def test_dismissing_takes_unserved_papers_out_of_the_tray_and_ends_its_orders(village, permit, violation):
    letter, order = steps.notice(village, violation), steps.revoke(village, violation)
    with pytest.raises(NotAllowed):
        endings.dismiss(violation, reason="Wrong lot.", **village.by(village.inspector))
    endings.dismiss(violation, reason="Wrong lot.", **village.by(village.reviewer))
    assert fresh(letter).canceled and fresh(order).lifted_on and fresh(violation.hold).lifted_on
    assert fresh(permit).state == "active"
    assert fresh(violation).forfeiture(march(9)).offenses == 0


def test_changed_facts_keep_the_old_ones_in_the_timeline(village, permit, violation):
    facts = violations.Facts("conditions", "The pad is too large.", date(2027, 2, 20), permit=permit)
    violations.correct(violation, facts, reason="Misread.", **village.by(village.inspector))
    assert "First day: was March 1, 2027, now February 20, 2027" in permit.case.events.last().detail
    assert "not following the permit" in fresh(violation.hold).reason


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"began_on": march(2)}, "in the future"),
        ({"practice": "other"}, "Name the section"),
        ({"description": " "}, "Describe"),
    ],
)
def test_a_violation_needs_its_facts(village, changes, why):
    case = steps.bare_site(village)
    with refused(why):
        steps.violation_on(village, case, **changes)
    assert not case.holds.exists()


def test_closing_never_marks_applying_as_done_when_nobody_applied(village):
    case = steps.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road")
    violation = steps.violation_on(village, case)
    actions = [(steps.FENCE, march(5)), ("Apply for a permit.", march(9))]
    steps.serve(village, notices.write_notice(violation, actions=actions, **village.by(village.inspector)))
    fence, apply = violation.actions.all()
    with refused("Nobody has applied, so this is not done: Apply for a permit"):
        steps.close(village, violation, done=[fence.pk, apply.pk], confirmed=True)

    letter = steps.close(village, violation, done=[fence.pk], confirmed=True)

    assert (fresh(fence).done_on, fresh(apply).done_on) == (march(1), None)
    assert "NOT DONE, AND NO LONGER REQUIRED\n\n- Apply for a permit." in words(letter)
    assert "No longer required" in Visitor(village.inspector).open(violation)
    assert steps.on_today(village, case) == []


def test_closing_keeps_a_citation_and_a_cost_open_and_says_so_first(village, violation):
    steps.set_up_citations(village)
    steps.serve(village, steps.cite(village, violation).letter)
    steps.serve(village, steps.emergency(village, violation).letter)
    steps.notice(village, violation)
    page = Visitor(village.inspector).open(violation, "check/")
    assert "This stays open: Citation CIT-2027-0001 goes before the court" in page and "Recover the cost" in page

    steps.close(village, violation, confirmed=True)

    assert steps.on_today(village, violation) == ["violations.court", "violations.recover"]


@pytest.mark.parametrize("billed", [True, False])
def test_a_dismissal_gives_the_balance_and_says_nothing_is_left_only_if_so(village, violation, billed):
    steps.serve(village, steps.notice(village, violation))
    if billed:
        steps.recover(village, steps.emergency(village, violation), "bill", 700_00)

    said = words(endings.dismiss(violation, reason="Wrong lot.", **village.by(village.inspector)))

    assert ("$700.00" in said, "You need do nothing more" in said) == (billed, not billed)


def test_a_notice_that_came_back_stays_served_but_is_not_held_against_its_reader(village, violation):
    letter = village.post(steps.notice(village, violation))
    village.go_to(march(8))
    deliveries.record_returned(letter.addressed, why="No such number.", **village.by(village.clerk))

    again = the_task(village, violation, part.SERVE)
    assert fresh(violation).state == "served" and again.urgent and "came back" in again.text
    assert suggestions(Case.objects.all(), village.now) == []

    steps.serve(village, letter)
    assert not tasks(village, violation, part.SERVE, part.CHECK_RECEIPT)
    assert [each.practice for each in suggestions(Case.objects.all(), village.now)] == ["notice_ignored"]


def test_taking_out_an_unserved_notice_brings_back_the_dates_of_the_served_one(village, violation):
    steps.serve(village, steps.notice(village, violation))
    second, third = (steps.notice(village, violation, due=march(day)) for day in (12, 19))
    assert fresh(second).canceled and [each.due_on for each in Action.objects.outstanding()] == [march(19)]

    with locked(violation.case):
        issuing.take_out(third, village.now)

    assert fresh(violation).state == "served"
    assert [each.due_on for each in Action.objects.outstanding()] == [march(5)]


def test_a_violations_first_day_cannot_be_moved_after_its_own_order(village, permit, violation):
    village.go_to(march(3))
    steps.stop_work(village, violation)
    village.go_to(march(9))

    def move_to(day):
        violations.correct(
            violation, violations.Facts("upkeep", "Mud.", day), reason="Misread.", **village.by(village.inspector)
        )

    with refused("cannot be after its stop-work order, on March 3, 2027"):
        move_to(march(4))
    move_to(march(3))
    assert fresh(violation).began_on == march(3)
