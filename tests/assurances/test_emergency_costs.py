"""An emergency's cost that was left to a draw is recovered only when it is drawn (195-8A(10))."""

import pytest

from enforcement.services import unrecovered_costs
from permits.services.assurances import draws
from tests.assurances.steps import clerk, in_force
from tests.enforcement import steps
from tests.village import fresh


@pytest.fixture
def cost(village):
    violation = steps.violation_on(village, in_force(village).case)
    return steps.recover(village, steps.emergency(village, violation), "assurance", 1200_00)


def is_owed(cost):
    return cost.work.violation.emergency_work.unrecovered().exists()


def test_withdrawing_the_notice_leaves_the_cost_to_recover_until_all_is_put_another_way(village, cost):
    draws.draw(cost.notice, cents=200_00, **clerk(village))
    draws.withdraw_notice(cost.notice, reason="We will bill the rest.", **clerk(village))
    assert is_owed(cost) and fresh(cost).standing.endswith("$1,000.00 is not recovered")
    steps.recover(village, cost.work, "bill", 400_00)
    assert is_owed(cost)
    steps.recover(village, cost.work, "special_charge", 600_00)
    assert not is_owed(cost)


def test_staff_can_let_go_what_a_withdrawn_notice_left(village, cost):
    draws.withdraw_notice(cost.notice, reason="Our own culvert failed.", **clerk(village))
    assert is_owed(cost)
    unrecovered_costs.let_emergency_cost_go(cost.work, reason="Our own culvert failed.", **clerk(village))
    assert not is_owed(cost)
