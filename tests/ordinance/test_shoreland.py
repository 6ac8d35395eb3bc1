from decimal import Decimal

import pytest

from ordinance.shoreland import Lot, Outcome, check_lot
from ordinance.towns import load


def check(lot=10_000, riparian=True, within=False, **areas):
    named = {f"{name}_sq_ft": Decimal(str(value)) for name, value in areas.items()}
    return check_lot(Lot(Decimal(lot), riparian=riparian, entirely_within_300_ft=within, **named), load())


def sections(finding):
    return [reason.section for reason in finding.reasons]


@pytest.mark.parametrize(
    ("impervious", "outcome"),
    [
        (1499.99, Outcome.ALLOWED),
        (1500, Outcome.ALLOWED),
        (1500.01, Outcome.NEEDS_MITIGATION),
        (2999.99, Outcome.NEEDS_MITIGATION),
        (3000, Outcome.NEEDS_MITIGATION),
        (3000.01, Outcome.OVER_LIMIT),
    ],
)
def test_exactly_15_percent_needs_no_mitigation_and_exactly_30_is_allowed_with_it(impervious, outcome):
    assert check(impervious=impervious).outcome is outcome


def test_a_lot_just_over_a_limit_never_reads_as_on_it():
    assert check(impervious=1500.01).percent_text == "15.01%"
    assert check(impervious=1500).percent_text == "15%"


def test_only_surface_within_300_feet_counts_and_the_state_rule_gets_a_note_where_it_differs():
    finding = check(40_000, impervious=5000, impervious_beyond=2000)

    assert (finding.percent, finding.outcome) == (Decimal("12.5"), Outcome.ALLOWED)
    assert "17.5%" in finding.reasons[-1].text
    assert "NR 115.05(1)(e)" not in sections(check(40_000, impervious=5000, impervious_beyond=1000))  # 15% either way.


def test_treated_surface_is_left_out_and_an_outlot_is_added_to_the_lot():
    assert check(impervious=2000, treated=500).percent == 15
    assert check(8000, outlot=2000, impervious=1500).percent == 15


@pytest.mark.parametrize(
    ("riparian", "within", "reached"), [(True, False, True), (False, True, True), (False, False, False)]
)
def test_the_limits_reach_riparian_lots_and_lots_wholly_within_300_feet(riparian, within, reached):
    outcome = check(riparian=riparian, within=within, impervious=5000).outcome
    assert outcome is (Outcome.OVER_LIMIT if reached else Outcome.NOT_APPLICABLE)


@pytest.mark.parametrize(
    ("impervious", "lawful", "outcome"),
    [
        (3399, 3400, Outcome.ALLOWED_AS_EXISTING),
        (3400, 3400, Outcome.ALLOWED_AS_EXISTING),
        (3401, 3400, Outcome.OVER_LIMIT),
        (2000, 2000, Outcome.ALLOWED_AS_EXISTING),
        (2001, 2000, Outcome.NEEDS_MITIGATION),
        (1000, 3400, Outcome.ALLOWED),
    ],
)
def test_lawful_existing_surface_may_be_kept_but_not_increased(impervious, lawful, outcome):
    assert check(impervious=impervious, lawful_existing=lawful).outcome is outcome


def test_it_says_how_many_square_feet_are_left():
    finding = check(impervious=1200)
    assert (finding.left_without_mitigation, finding.left_at_most) == (300, 1800)
    assert check(impervious=3250).left_at_most == -250
    assert check(impervious=3000.5).left_at_most == -1


def test_a_lot_needs_an_area_and_treated_surface_is_part_of_the_whole():
    with pytest.raises(ValueError, match="must have an area"):
        check(0)
    with pytest.raises(ValueError, match="treated"):
        check(impervious=100, treated=101)
