"""What the Board's decision does when the case has moved on since the letter that was appealed."""

from datetime import date

import pytest

from cases.letters.rewording import catalog
from enforcement.models import Order
from enforcement.services import appeals, orders
from office.settings import stationery
from ordinance.review import Kind
from permits.services.permit import amendments, issuance
from permits.terms import Terms
from tests.enforcement import steps
from tests.permits.changes import apply_for
from tests.reviews.support import april, disapprove, words
from tests.village import fresh


def test_a_neighbors_win_revokes_the_permit_whatever_the_office_calls_its_letter(village):
    stationery.reword(catalog()["permit"], {"title": "Permit {number} for your site"}, actor=village.administrator)
    permit = steps.permitted(village)
    steps.start_work(permit)
    steps.rule(village, steps.opposed(village, permit.versions.get().letter), "reversed")
    assert fresh(permit).state == "revoked"


def test_a_neighbors_win_against_an_amendment_does_not_revoke_the_whole_permit(village, permit):
    terms = Terms(expires_on=date(2028, 6, 30), engineer_waived=True)
    appeal = steps.opposed(
        village, amendments.amend(permit, terms=terms, reason="Wet year.", **village.by(village.reviewer))
    )
    steps.rule(village, appeal, "reversed")
    assert (fresh(permit).state, fresh(appeal).left_to_staff) == ("active", True)


def test_a_reversal_that_cannot_be_carried_out_yet_is_recorded_and_left_to_staff(village, permit):
    application = apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=1000_00)
    appeal = steps.appeal(village, disapprove(village, application))
    steps.violation_on(village, permit.case)  # Nothing is released while it is open.

    letter = steps.rule(village, appeal, "reversed")

    assert "The office will put the decision into effect" in words(letter)
    assert (fresh(appeal).state, fresh(appeal).left_to_staff) == ("reversed", True)
    assert (fresh(application).state, fresh(permit).held_cents) == ("disapproved", 5000_00)


@pytest.mark.parametrize("ending", ["withdrawn", "reversed"])
def test_the_end_of_an_older_revocations_appeal_does_not_undo_a_neighbors_win(village, permit, violation, ending):
    order = steps.revoke(village, violation)
    older, neighbors = steps.appeal(village, order.letter), steps.opposed(village, permit.versions.get().letter)
    orders.lift(order, reason="The site is in order.", **village.by(village.reviewer))
    steps.hear(village, older, neighbors)
    steps.rule(village, neighbors, "reversed")

    if ending == "withdrawn":
        appeals.withdraw(older, **village.by(village.owner))
    else:
        steps.rule(village, older, ending)

    assert fresh(permit).state == "revoked"


def test_a_neighbors_win_outlasts_a_revocation_that_was_in_force_at_the_time(village, permit, violation):
    order = steps.revoke(village, violation)
    steps.rule(village, steps.opposed(village, permit.versions.get().letter), "reversed")

    steps.appeal(village, order.letter)
    assert fresh(permit).state == "revoked"
    letter = orders.lift(order, reason="The site is in order.", **village.by(village.reviewer))
    assert fresh(permit).state == "revoked"
    assert "no longer revoked" not in words(letter) and "stays revoked" in words(letter)


@pytest.mark.parametrize("ending", ["withdrawn", "affirmed"])
def test_an_order_that_two_people_appeal_is_stayed_until_both_appeals_end(village, violation, ending):
    order = steps.stop_work(village, violation)
    first, second = steps.appeal(village, order.letter), steps.opposed(village, order.letter)

    if ending == "withdrawn":
        appeals.withdraw(first, **village.by(village.owner))
    else:
        steps.rule(village, first, ending)

    assert not Order.objects.in_force().exists() and fresh(order.letter).stayed
    assert "Appeal A-2027-0002 still stays the decision." in words(first.letters.last())
    assert "stay has ended" not in words(first.letters.last())
    appeals.withdraw(second, **village.by(village.clerk))
    assert Order.objects.in_force().get() == order
    assert "any stay has ended" in words(second.letters.last())


@pytest.mark.parametrize("outcome", ["affirmed", "modified"])
def test_a_ruling_does_not_say_that_a_lifted_order_stands(village, violation, outcome):
    order = steps.stop_work(village, violation)
    appeal = steps.appeal(village, order.letter)
    orders.lift(order, reason="The fence is up.", **village.by(village.inspector))

    said = words(steps.rule(village, appeal, outcome))

    assert "was lifted on March 1, 2027" in said and "stands" not in said


def test_new_dates_for_an_older_notice_leave_those_of_a_later_one_to_staff(village, violation):
    steps.serve(village, older := steps.notice(village, violation))
    steps.notice(village, violation, due=date(2027, 6, 1))
    appeal = steps.appeal(village, older)

    steps.rule(village, appeal, "modified", due_on=april(20))

    assert violation.actions.outstanding().get().due_on == date(2027, 6, 1)
    assert fresh(appeal).left_to_staff


def test_a_reversed_refusal_of_more_time_does_not_cut_short_a_later_amendment(village, permit):
    application = apply_for(village, permit, Kind.AMENDMENT, requested_expiry=date(2028, 3, 1))
    appeal = steps.appeal(village, disapprove(village, application))
    terms = Terms(expires_on=date(2028, 6, 30), engineer_waived=True)
    amendments.amend(permit, terms=terms, reason="Wet year.", **village.by(village.reviewer))

    steps.rule(village, appeal, "reversed")

    assert (fresh(permit).expires_on, fresh(appeal).left_to_staff) == (date(2028, 6, 30), True)


def test_a_neighbors_win_takes_the_later_phases_on_the_same_plans_too(village, permit):
    terms = Terms(expires_on=date(2028, 6, 30), phase="Phase B", engineer_waived=True)
    later = issuance.add_phase(
        permit, terms=terms, work="The barn.", has_stormwater_plan=False, **village.by(village.reviewer)
    )
    steps.start_work(permit)
    letter = steps.rule(village, steps.opposed(village, permit.versions.get().letter), "reversed")
    assert f"Permit {permit.number} is revoked" in words(letter) and f"Permit {later.number} is void." in words(letter)
    assert fresh(later).state == "void"
