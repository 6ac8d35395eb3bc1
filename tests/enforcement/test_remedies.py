from datetime import date

import pytest
from django.urls import reverse

from accounts.refusals import NeedsConfirmation, NotAllowed
from cases.access import can_open_letter
from cases.services.fees.account import balance
from enforcement.letters.placard import placard
from enforcement.services import court, emergencies, orders
from office.standing.parts import violations as part
from reviews.services.lapses import settle
from tests.enforcement import steps
from tests.reviews.support import march, refused, words
from tests.shared.visitor import Visitor
from tests.standing.support import standing, tasks, the_task
from tests.village import fresh


def public(permit):
    return (
        Visitor().open(f"/status/{permit.number}/").text
        + Visitor().open("/register/stop-work-orders/?status=in_force").text
    )


def test_a_stop_work_order_is_public_until_it_is_lifted(village, violation):
    order = steps.stop_work(village, violation)
    assert "stop-work order was issued on March 1, 2027" in public(violation.permit)
    assert "1 order" in public(violation.permit) and "Olive" not in public(violation.permit)
    assert "A stop-work order was issued" in Visitor(village.owner).open(violation.case, "construction/")
    (page,) = steps.pages_of(placard(order))
    assert "STOP WORK" in page and "195-13B(2)" in page and "Olive" not in page
    with refused("already has a stop-work order"):
        steps.stop_work(village, violation)

    letter = orders.lift(order, reason="The fence is up.", **village.by(village.inspector))
    assert "March 1, 2027. Only" not in public(violation.permit) and "No stop-work order matches" in public(
        violation.permit
    )
    assert "is still open" in words(letter)


def test_closing_lifts_a_stop_work_order_but_not_a_revocation(village, permit, violation):
    stopped, revoked = steps.stop_work(village, violation), steps.revoke(village, violation)
    assert f"Permit {permit.number} stays revoked" in words(steps.close(village, violation))
    assert fresh(stopped).lifted_on and (fresh(permit).state, permit.held_cents) == ("revoked", 500000)

    with pytest.raises(NotAllowed):
        orders.lift(revoked, reason="Stable now.", **village.by(village.inspector))
    orders.lift(revoked, reason="Stable now.", **village.by(village.reviewer))
    assert fresh(permit).state == "active"


@pytest.mark.parametrize("expires_first", [True, False])
def test_reinstating_does_not_outlive_the_expiry_date_which_gets_one_notice(village, permit, violation, expires_first):
    village.go_to(date(2028, 1, 5) if expires_first else march(2))
    order = steps.revoke(village, violation)
    village.go_to(date(2028, 1, 10))
    orders.lift(order, reason="Stable now.", **village.by(village.reviewer))
    settle(permit.case, village.now)
    assert (fresh(permit).state, permit.case.letters.filter(kind="expiry").count()) == ("expired", 1)


def test_repair_on_private_land_needs_its_owners_approval(village, violation):
    details = {"place": "The yard next door", "reasons": "Silt.", "work": "Remove it.", "due_on": march(3)}
    details |= village.by(village.inspector)
    with refused("needs its owner's approval"):
        orders.order_repair(violation, is_public=False, **details)
    order = orders.order_repair(violation, is_public=False, consent="Ned Next, by phone on March 1", **details)
    assert "Ned Next" in words(order.letter) and "195-8A(9)" in words(order.letter)


def test_forfeitures_add_up_by_day_and_by_violation(village, violation):
    village.go_to(march(10))
    steps.violation_on(village, violation.case, began_on=march(8), practice="conditions")
    letter = court.state_forfeitures(violation, **village.by(village.reviewer))
    assert "from $1,300.00 to $13,000.00" in words(letter)  # 10 days and 3 days.


@pytest.mark.parametrize(
    ("ground", "why"), [("refusal", "nothing was refused"), ("revoked", "No permit stands revoked")]
)
def test_emergency_work_needs_a_ground_that_the_record_bears_out(village, violation, ground, why):
    with refused(why):
        steps.emergency(village, violation, ground)


def test_a_cost_can_be_split_between_the_assurance_a_bill_and_the_tax_roll(village, permit, violation):
    work = steps.emergency(village, violation)
    assert work.letter.deliveries.count() == 2  # The holder and the installer.
    with refused(r"\$5,000.00"):
        steps.recover(village, work, "assurance", 500001)
    cost = steps.recover(village, work, "assurance", 500000)
    assert permit.held_cents == 500000
    with pytest.raises(NeedsConfirmation, match="not recovered yet"):
        steps.close(village, violation)

    emergencies.draw(cost, **village.by(village.clerk))
    steps.recover(village, work, "bill", 30000)
    steps.recover(village, work, "special_charge", 70000)
    assert (permit.held_cents, balance(permit.case), permit.case.special_charges.get().cents) == (0, 30000, 70000)
    with refused("Nothing is waiting to be drawn"):
        emergencies.draw(cost, **village.by(village.clerk))


def test_without_a_permit_a_cost_can_only_be_billed(village):
    case = steps.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road", tax_keys=["MRTT 1"])
    work = steps.emergency(village, steps.violation_on(village, case))
    with refused("can be billed"):
        steps.recover(village, work, "special_charge")
    assert "This work cost $1,200.00" in words(steps.recover(village, work, "bill").letter)


def test_a_referral_goes_to_the_attorney_and_to_nobody_on_the_case(village, violation):
    details = {"relief": ["injunction", "nuisance"], "reasons": "They keep digging.", **village.by(village.reviewer)}
    with refused("attorney is not on file"):
        court.refer(violation, **details)
    steps.set_up_citations(village)
    letter = court.refer(violation, **details).letter
    assert "195-13B(4)" in words(letter) and "195-13B(5)" in words(letter)
    assert [each.name for each in letter.deliveries.all()] == ["Lee Lawyer"]
    assert not can_open_letter(village.owner, letter)
    assert not violation.case.events.filter(audience="everyone", summary__contains="refer").exists()


def test_a_cost_that_the_office_lets_go_leaves_today_and_can_still_be_billed(village, violation):
    work, other = steps.emergency(village, violation), steps.emergency(village, violation)
    clerk, page = Visitor(village.clerk), reverse("recover_cost", args=[work.pk])

    def reminders():
        return steps.on_today(village, violation).count("violations.recover")

    assert "Fill this in" in clerk.open(page).send(way="bill").problems
    assert "Give the reason" in clerk.open(page).send(way="nothing").problems
    assert reminders() == 2
    clerk.open(page).save(way="nothing", reason="Our crew was passing anyway.")
    assert reminders() == 1 and "passing anyway" not in Visitor(village.owner).open(violation.case)

    steps.recover(village, other, "bill")
    steps.close(village, violation)
    clerk.open(page).send_letter(way="bill", cents="80", description="Stone.")
    assert (reminders(), balance(violation.case)) == (0, 128000)


def test_work_stops_from_the_day_that_a_stop_work_order_is_served(village, permit, violation):
    order = orders.stop_work(violation, reasons="Mud in the lake.", **village.by(village.inspector))
    assert standing(village, permit).may_work and the_task(village, permit, part.SERVE).urgent

    steps.serve(village, order.letter)

    found = standing(village, permit).for_applicant()
    assert (found.may_work, found.status.label) == (False, "Stop-work order")
    assert "Only work that corrects the violation" in found.first[0].text
    assert "may go ahead" not in found.item(permit).text
    assert tasks(village, permit, part.CORRECT)


def test_a_revocation_counts_from_the_day_that_it_was_served(village, permit, violation):
    order = orders.revoke(violation, permit, reasons="Again.", due_on=march(9), **village.by(village.reviewer))
    village.go_to(march(4))
    assert fresh(permit).state == "active"

    village.post(order.letter, on=march(2))

    assert fresh(permit).state == "revoked"
    assert permit.case.events.get(kind="permit_revoked").happened_on == march(2)


def test_an_order_lifted_before_it_is_served_leaves_the_tray_and_needs_no_letter(village, violation):
    order = orders.stop_work(violation, reasons="Mud in the lake.", **village.by(village.inspector))
    assert "must be handed over" in Visitor(village.inspector).open(violation)

    assert orders.lift(order, reason="It is fixed.", **village.by(village.inspector)) is None

    assert fresh(order.letter).canceled and not tasks(village, violation, part.SERVE)
    assert "must be handed over" not in Visitor(village.inspector).open(violation)


def test_a_waiting_bill_gives_the_balance_as_it_is_when_it_leaves(village, violation):
    village.mail_waits = True
    work = steps.emergency(village, violation)
    first = steps.recover(village, work, "bill", 700_00).letter
    steps.recover(village, work, "bill", 50_00)
    assert "$750.00" in words(fresh(first))
