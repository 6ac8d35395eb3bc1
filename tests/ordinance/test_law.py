from decimal import Decimal

import pytest

from ordinance.law import Figure, figure_text
from ordinance.screening import screen
from ordinance.towns import for_town
from tests.ordinance.projects import LAW, project


@pytest.mark.parametrize(("value", "text"), [("3000", "3,000"), ("12000.50", "12,000.5"), ("0.00", "0")])
def test_a_figure_prints_with_commas_and_no_idle_zeros(value, text):
    assert figure_text(Decimal(value)) == text


def test_a_figure_and_a_named_section_can_both_be_cited():
    assert LAW.cite("earthwork") == "195-6A(2)"
    assert LAW.cite("termination") == "195-8B(5)"


def test_a_permit_has_twelve_general_conditions():
    assert [entry.section for entry in LAW.lists["general_conditions"].values()] == [
        f"195-8A({number})" for number in range(1, 13)
    ]


def test_an_assurance_has_four_conditions_for_release():
    assert [entry.section for entry in LAW.lists["release_conditions"].values()] == [
        f"195-8C(6)({letter})" for letter in "abcd"
    ]


def test_a_member_or_manager_signs_for_a_limited_liability_company():
    assert LAW.lists["owners"]["llc"].choices == ("Member", "Manager")


def test_another_town_changes_a_threshold_and_its_explanation_with_one_edit(tmp_path):
    (town := tmp_path / "town.toml").write_text("figures.disturbed_area = 4000")

    screening = screen(project(disturbed_sq_ft=3_500), for_town(town))

    assert not screening.permit_required
    assert "less than 4,000 sq ft" in screening.reasons[0].text


@pytest.mark.parametrize(
    ("value", "unit", "spoken"),
    [
        ("43560", "sq ft", "one acre"),
        ("21780", "sq ft", "half an acre"),
        ("65340", "sq ft", "1.5 acres"),
        ("20000", "sq ft", "20,000 square feet"),
        ("0.5", "inch", "half an inch"),
        ("0.6", "in an hour", "0.6 inch an hour"),
        ("1", "ft", "one foot"),
        ("0", "ft", "0 feet"),
        ("2", "working days", "two working days"),
    ],
)
def test_a_figure_reads_as_a_sentence_has_it(value, unit, spoken):
    assert Figure(Decimal(value), unit, "").spoken == spoken
