from typing import Any

import pytest

from ordinance.project import Activity, LandDivision
from ordinance.screening import Determination, Need, screen
from tests.ordinance.projects import ACRE, HALF_ACRE, LAW, project

EROSION, STORMWATER = Need.EROSION_CONTROL, Need.STORMWATER_MANAGEMENT
LETTER, CERTIFICATION = Need.PRELIMINARY_LETTER, Need.CERTIFICATION
CSM, SUBDIVISION = LandDivision.CSM, LandDivision.SUBDIVISION

EROSION_EXEMPTIONS = [
    (Activity.ONE_TWO_FAMILY, "195-6C(2)(a)"),
    (Activity.NONMETALLIC_MINING, "195-6C(2)(b)"),
    (Activity.PLOWED_OR_BORED_UTILITY, "195-6C(2)(c)"),
]


def triggers(need: Need, **facts: Any) -> list[str]:
    """The sections under which the need applies: none when it does not."""
    finding = screen(project(**facts), LAW).findings[need]
    return [reason.section for reason in finding.reasons] if finding.applies else []


def test_work_just_under_every_threshold_needs_nothing_and_is_told_why():
    work = project(disturbed_sq_ft=2_999, fill_cu_yd=400, linear_ft=299, new_impervious_sq_ft=HALF_ACRE - 1)

    screening = screen(work, LAW)

    assert not any(screening.needs(need) for need in Need)
    assert not screening.permit_required
    assert screening.review_working_days is None
    assert [reason.section for reason in screening.reasons] == ["195-6A", "195-6B", "195-6A(1)"]
    assert "paved counts as disturbed" in screening.reasons[-1].text  # Half an acre of it cannot fit in 2,999 sq ft.


def test_erosion_control_starts_at_3000_square_feet():
    assert triggers(EROSION, disturbed_sq_ft=2_999.99) == []
    assert triggers(EROSION, disturbed_sq_ft=3_000) == ["195-6A(1)"]


@pytest.mark.parametrize("earthwork", ["excavation_cu_yd", "fill_cu_yd"])
def test_erosion_control_starts_above_400_cubic_yards(earthwork):
    assert triggers(EROSION, **{earthwork: 400}) == []
    assert triggers(EROSION, **{earthwork: 400.01}) == ["195-6A(2)"]


def test_cut_and_fill_are_added_together():
    assert triggers(EROSION, excavation_cu_yd=200, fill_cu_yd=200) == []
    assert triggers(EROSION, excavation_cu_yd=200, fill_cu_yd=201) == ["195-6A(2)"]


def test_erosion_control_starts_at_300_feet_of_trench_or_ditch():
    assert triggers(EROSION, linear_ft=299.99) == []
    assert triggers(EROSION, linear_ft=300) == ["195-6A(3)"]


def test_maintaining_a_stormwater_practice_needs_erosion_control_at_any_size():
    assert triggers(EROSION, bmp_maintenance=True) == ["195-6A(4)"]


def test_every_threshold_that_is_met_is_cited():
    found = triggers(EROSION, disturbed_sq_ft=3_000, fill_cu_yd=401, linear_ft=300, bmp_maintenance=True)

    assert found == ["195-6A(1)", "195-6A(2)", "195-6A(3)", "195-6A(4)"]


def test_a_reason_gives_the_projects_figure_beside_the_threshold():
    (reason,) = screen(project(disturbed_sq_ft=3_200), LAW).findings[EROSION].reasons

    assert "3,200 sq ft" in reason.text
    assert "3,000 sq ft" in reason.text


def test_a_subdivision_of_any_size_needs_a_stormwater_plan_a_letter_and_a_certification():
    assert triggers(STORMWATER, land_division=SUBDIVISION) == ["195-6B(1)"]
    assert triggers(LETTER, land_division=SUBDIVISION) == ["195-7B(2)(a)"]
    assert triggers(CERTIFICATION, land_division=SUBDIVISION) == ["195-7D(1)"]


@pytest.mark.parametrize(
    ("need", "division", "section"),
    [
        (STORMWATER, LandDivision.NONE, "195-6B(2)"),
        (LETTER, LandDivision.NONE, "195-7B(2)(a)[3]"),
        (CERTIFICATION, CSM, "195-7D(1)(a)"),
    ],
)
@pytest.mark.parametrize("elsewhere", [0, 20_000], ids=["on one site", "across a common plan"])
def test_half_an_acre_of_new_hard_surface_triggers(need, division, section, elsewhere):
    facts = {"land_division": division, "other_impervious_sq_ft": elsewhere}

    assert triggers(need, new_impervious_sq_ft=HALF_ACRE - elsewhere - 1, **facts) == []
    assert triggers(need, new_impervious_sq_ft=HALF_ACRE - elsewhere, **facts) == [section]


def test_hard_surface_built_since_1998_counts_toward_a_stormwater_plan():
    assert triggers(STORMWATER, new_impervious_sq_ft=1_779, built_since_1998_sq_ft=20_000) == []
    assert triggers(STORMWATER, new_impervious_sq_ft=1_780, built_since_1998_sq_ft=20_000) == ["195-6B(2)"]


@pytest.mark.parametrize("need", [LETTER, CERTIFICATION])
def test_hard_surface_built_since_1998_does_not_count_toward_a_letter_or_certification(need):
    assert triggers(need, land_division=CSM, new_impervious_sq_ft=1_780, built_since_1998_sq_ft=20_000) == []


def test_digging_that_adds_no_hard_surface_is_not_land_development():
    assert triggers(STORMWATER, disturbed_sq_ft=5_000, built_since_1998_sq_ft=ACRE) == []


def test_a_new_road_of_any_length_needs_a_stormwater_plan_and_a_letter():
    assert triggers(STORMWATER, new_road=True) == ["195-6B(3)"]
    assert triggers(LETTER, new_road=True) == ["195-7B(2)(a)[2]"]


def test_a_preliminary_letter_starts_at_one_acre_disturbed():
    assert triggers(LETTER, disturbed_sq_ft=ACRE - 1) == []
    assert triggers(LETTER, disturbed_sq_ft=ACRE) == ["195-7B(2)(a)[1]"]


def test_a_survey_map_with_a_new_road_needs_certification():
    assert triggers(CERTIFICATION, land_division=CSM, new_road=True) == ["195-7D(1)(b)"]


@pytest.mark.parametrize("need", [STORMWATER, CERTIFICATION])
def test_disturbed_area_alone_needs_no_stormwater_plan_or_certification_even_on_a_survey_map(need):
    assert triggers(need, land_division=CSM, disturbed_sq_ft=5 * ACRE) == []


def test_without_a_land_division_there_is_nothing_to_certify():
    assert triggers(CERTIFICATION, new_road=True, new_impervious_sq_ft=ACRE) == []


@pytest.mark.parametrize(
    ("activity", "section"),
    [
        (Activity.AGRICULTURE, "195-6C(1)(a)"),
        (Activity.STATE_PROJECT, "195-6C(1)(b)"),
        (Activity.SEPTIC, "195-6C(1)(c)"),
    ],
)
def test_farming_state_projects_and_septic_work_are_exempt_from_everything(activity, section):
    screening = screen(project(activity=activity, disturbed_sq_ft=5 * ACRE, fill_cu_yd=900, linear_ft=900), LAW)

    assert not any(screening.needs(need) for need in Need)
    assert screening.review_working_days is None
    assert [reason.section for reason in screening.reasons] == [section]


def test_a_state_highway_needs_no_stormwater_plan():
    assert triggers(STORMWATER, activity=Activity.STATE_PROJECT, new_road=True, new_impervious_sq_ft=ACRE) == []


@pytest.mark.parametrize(("activity", "section"), EROSION_EXEMPTIONS)
def test_houses_mines_and_bored_utilities_are_exempt_from_erosion_control(activity, section):
    screening = screen(project(activity=activity, disturbed_sq_ft=ACRE - 1, fill_cu_yd=900, linear_ft=900), LAW)

    assert not screening.permit_required
    assert [reason.section for reason in screening.findings[EROSION].reasons] == [section]


@pytest.mark.parametrize("activity", [activity for activity, _ in EROSION_EXEMPTIONS])
def test_work_exempt_from_erosion_control_can_still_need_a_permit_for_stormwater(activity):
    screening = screen(project(activity=activity, disturbed_sq_ft=30_000, new_impervious_sq_ft=HALF_ACRE), LAW)

    assert {need for need in Need if screening.needs(need)} == {STORMWATER, LETTER}
    assert screening.permit_required
    assert screening.review_working_days == 10


def test_only_a_house_loses_its_exemption_at_one_acre():
    assert triggers(EROSION, activity=Activity.ONE_TWO_FAMILY, disturbed_sq_ft=ACRE) == ["195-6A(1)"]
    assert triggers(EROSION, activity=Activity.NONMETALLIC_MINING, disturbed_sq_ft=ACRE) == []
    assert triggers(EROSION, activity=Activity.PLOWED_OR_BORED_UTILITY, disturbed_sq_ft=ACRE) == []


@pytest.mark.parametrize(("area", "days", "section"), [(ACRE - 1, 10, "195-7F(2)"), (ACRE, 20, "195-7F(3)")])
def test_screening_says_how_long_the_permit_review_takes(area, days, section):
    screening = screen(project(disturbed_sq_ft=area), LAW)

    assert screening.review_working_days == days
    assert section in [reason.section for reason in screening.reasons]


@pytest.mark.parametrize("public", [True, False])
def test_public_funding_waives_the_fee_but_not_the_permit(public):
    screening = screen(project(disturbed_sq_ft=3_000, publicly_funded=public), LAW)

    assert screening.permit_required
    assert screening.fee_exempt is public
    assert ("195-7E(4)" in [reason.section for reason in screening.reasons]) is public


@pytest.mark.parametrize(
    ("need", "section", "days"),
    [
        (EROSION, "195-6A(5)", 10),
        (STORMWATER, "195-6B(4)", 10),
        (LETTER, "195-7B(2)(a)[4]", None),
        (CERTIFICATION, "195-7D(1)(c)", None),
    ],
)
def test_staff_may_require_anything_of_a_project_of_any_size(need, section, days):
    screening = screen(project(disturbed_sq_ft=100), LAW, [Determination(need, True, "It drains to the lake.")])

    (reason,) = screening.findings[need].reasons
    assert [each for each in Need if screening.needs(each)] == [need]
    assert reason.section == section
    assert "It drains to the lake." in reason.text
    assert screening.review_working_days == days


def test_staff_may_exempt_a_site_that_meets_a_threshold():
    screening = screen(project(disturbed_sq_ft=5_000), LAW, [Determination(EROSION, False, "Emergency repair.")])

    assert not screening.permit_required
    assert screening.review_working_days is None
    assert [reason.section for reason in screening.findings[EROSION].reasons] == ["195-6C(3)"]


def test_a_later_determination_replaces_an_earlier_one():
    said = [Determination(EROSION, False, "Flat ground."), Determination(EROSION, True, "A wetland was found.")]

    assert screen(project(), LAW, said).permit_required
