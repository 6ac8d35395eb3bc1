from typing import Any

import pytest

from ordinance.project import Activity, LandDivision
from ordinance.review import Kind
from ordinance.submittals import WAIVABLE
from reviews.kinds import KINDS
from tests.ordinance.projects import ACRE, HALF_ACRE, LAW, scope


def required(kind: Kind, **facts: Any) -> list[str]:
    return [each.entry.section for each in KINDS[kind].submittals(scope(kind, **facts)) if each.required]


def offered(kind: Kind, **facts: Any) -> list[str]:
    return [each.kind for each in KINDS[kind].submittals(scope(kind, **facts))]


@pytest.mark.parametrize("area", [100, 3_200, ACRE - 1])
def test_a_small_job_owes_only_a_sketch(area):
    assert scope(Kind.PERMIT, disturbed_sq_ft=area).small_job
    assert required(Kind.PERMIT, disturbed_sq_ft=area) == ["195-9E(1)(b)"]


def test_from_one_acre_a_permit_needs_a_site_map_and_a_final_erosion_plan():
    assert required(Kind.PERMIT, disturbed_sq_ft=ACRE) == ["195-7C(1)(c)", "195-7C(1)(d)"]


@pytest.mark.parametrize("area", [30_000, 5 * ACRE])
def test_a_stormwater_plan_brings_the_site_map_and_a_maintenance_agreement_at_any_size(area):
    assert required(Kind.PERMIT, disturbed_sq_ft=area, new_impervious_sq_ft=HALF_ACRE) == [
        "195-7C(1)(c)",
        "195-7C(1)(d)",
        "195-7C(1)(e)",
        "195-7C(1)(f)",
    ]


def test_work_exempt_from_erosion_control_owes_no_erosion_plan():
    found = required(Kind.PERMIT, activity=Activity.NONMETALLIC_MINING, disturbed_sq_ft=5 * ACRE, new_road=True)

    assert found == ["195-7C(1)(c)", "195-7C(1)(e)", "195-7C(1)(f)"]


def test_a_lot_that_relies_on_its_subdivisions_plan_owes_none_of_its_own():
    lot: dict[str, Any] = {"disturbed_sq_ft": 9_000, "new_impervious_sq_ft": 4_000, "other_impervious_sq_ft": ACRE}

    assert "195-7C(1)(e)" in required(Kind.PERMIT, **lot)
    assert required(Kind.PERMIT, relies_on_parent_plan=True, **lot) == ["195-9E(1)(b)"]


def test_a_public_project_gives_no_assurance_and_so_no_cost_estimate():
    assert "cost_estimate" in offered(Kind.PERMIT, disturbed_sq_ft=ACRE, new_road=True)
    assert "cost_estimate" not in offered(Kind.PERMIT, disturbed_sq_ft=ACRE, new_road=True, publicly_funded=True)


@pytest.mark.parametrize(
    "facts",
    [{"new_road": True}, {"new_impervious_sq_ft": HALF_ACRE}, {"other_impervious_sq_ft": HALF_ACRE}],
    ids=["road", "half an acre", "common plan"],
)
def test_a_preliminary_letter_needs_a_stormwater_plan_for_a_road_or_half_an_acre(facts):
    assert required(Kind.PRELIMINARY_LETTER, **facts) == [f"195-7B(3)(a)[{number}]" for number in (3, 4, 5, 6)]


@pytest.mark.parametrize(
    "facts",
    [
        {"disturbed_sq_ft": ACRE, "new_impervious_sq_ft": HALF_ACRE - 1},
        {"disturbed_sq_ft": ACRE, "new_impervious_sq_ft": 1, "built_since_1998_sq_ft": ACRE},
        {"land_division": LandDivision.SUBDIVISION},
    ],
    ids=["under half an acre", "built since 1998", "subdivision"],
)
def test_any_other_preliminary_letter_needs_only_a_map_and_an_erosion_plan(facts):
    assert required(Kind.PRELIMINARY_LETTER, **facts) == ["195-7B(3)(a)[3]", "195-7B(3)(a)[4]"]


def test_staff_may_waive_only_the_two_preliminary_plans():
    assert [LAW.lists["submittals"][key].section for key in WAIVABLE] == ["195-7B(3)(a)[4]", "195-7B(3)(a)[5]"]


def test_certification_needs_the_plat_and_the_agreement_for_any_stormwater_practices():
    assert required(Kind.CERTIFICATION, land_division=LandDivision.SUBDIVISION) == ["195-7D(2)", "195-7D(2)(e)"]
    assert required(Kind.CERTIFICATION, land_division=LandDivision.CSM) == ["195-7D(2)"]


def test_an_applicability_exemption_needs_the_other_agencys_plans_and_permit():
    assert required(Kind.APPLICABILITY_EXEMPTION) == ["195-6C(1)(d)[1]", "195-6C(1)(d)[3]"]


def test_only_an_off_site_claim_adds_proof_of_the_off_site_practice():
    always = ["195-10E(2)(b)", "195-10E(2)(c)"]

    assert required(Kind.TECHNICAL_EXEMPTION, criteria=("site_conditions",)) == always
    assert required(Kind.TECHNICAL_EXEMPTION, criteria=("off_site",)) == [
        *always,
        "195-10E(2)(d)[1]",
        "195-10E(2)(d)[2]",
    ]


def test_a_later_application_asks_for_the_same_kinds_of_document_as_an_earlier_one():
    letter, permit = (set(offered(kind, new_road=True)) for kind in (Kind.PRELIMINARY_LETTER, Kind.PERMIT))

    assert letter & permit == {"site_map", "maintenance_agreement", "other"}


@pytest.mark.parametrize("kind", Kind)
def test_every_application_may_carry_other_documents(kind):
    last = KINDS[kind].submittals(scope(kind))[-1]

    assert (last.kind, last.required) == ("other", False)
