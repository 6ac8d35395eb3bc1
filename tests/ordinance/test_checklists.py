import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pytest

from ordinance.checklists import Item, checklist_for
from ordinance.project import Activity, LandDivision
from ordinance.review import Kind
from tests.ordinance.projects import ACRE, HALF_ACRE, LAW, ON_THE_CLOCK, scope

# A project that meets every condition on an item.
EVERYTHING: dict[str, Any] = {
    "disturbed_sq_ft": 10 * ACRE,
    "new_road": True,
    "linear_ft": 1_200,
    "bmp_maintenance": True,
    "land_division": LandDivision.SUBDIVISION,
    "criteria": ("off_site", "no_impact", "site_conditions", "standard"),
}


def groups(kind: Kind, **facts: Any) -> list[str]:
    return [group.section for group in checklist_for(scope(kind, **facts), LAW)]


def items(kind: Kind, **facts: Any) -> list[Item]:
    return [item for group in checklist_for(scope(kind, **facts), LAW) for item in group.items]


def sections(kind: Kind, **facts: Any) -> list[str]:
    return [item.section for item in items(kind, **facts)]


def under(parent: str, parts: int | Iterable[int | str], brackets: str = "()") -> list[str]:
    """The sections below one: so many numbered ones, or those given."""
    parts = range(1, parts + 1) if isinstance(parts, int) else parts
    return [f"{parent}{brackets[0]}{part}{brackets[1]}" for part in parts]


def every_text() -> dict[str, str]:
    found = [item for kind in Kind for item in items(kind, **EVERYTHING)] + items(Kind.PERMIT, linear_ft=300)
    return {item.section: item.text for item in found}


def test_a_small_job_gets_the_short_plan_and_the_erosion_requirements_but_no_site_map():
    assert sections(Kind.PERMIT, disturbed_sq_ft=3_200) == [*under("195-9E(1)", "abce"), *under("195-9C", 17)]


def test_the_fullest_permit_gets_every_item_of_its_four_lists():
    assert sections(Kind.PERMIT, **EVERYTHING) == [
        *under("195-10C", 26),
        *under("195-9E(2)", "ab"),
        *under("195-9E(2)(b)", 17, "[]"),
        *under("195-9E(2)(c)", 7, "[]"),
        *under("195-9C", 18),
        *under("195-10G", 4),
        *under("195-10G(4)", "abcd"),
        *under("195-10G", range(5, 12)),
        *under("195-10G(12)", "abcdefghij"),
        "195-10G(13)",
    ]


def test_the_full_erosion_plan_and_the_site_map_start_at_exactly_one_acre():
    assert groups(Kind.PERMIT, disturbed_sq_ft=ACRE - 1) == ["195-9E(1)", "195-9C"]
    assert groups(Kind.PERMIT, disturbed_sq_ft=ACRE) == ["195-10C", "195-9E(2)", "195-9C"]


def test_a_site_under_one_acre_with_a_stormwater_plan_gets_the_site_map_and_the_short_erosion_plan():
    found = groups(Kind.PERMIT, disturbed_sq_ft=30_000, new_impervious_sq_ft=HALF_ACRE)

    assert found == ["195-10C", "195-9E(1)", "195-9C", "195-10G"]


@pytest.mark.parametrize("area", [30_000, 5 * ACRE])
def test_work_exempt_from_erosion_control_gets_no_erosion_items(area):
    found = groups(Kind.PERMIT, activity=Activity.NONMETALLIC_MINING, disturbed_sq_ft=area, new_road=True)

    assert found == ["195-10C", "195-10G"]


def test_a_lot_that_relies_on_its_subdivisions_plan_gets_no_stormwater_items():
    found = groups(Kind.PERMIT, relies_on_parent_plan=True, disturbed_sq_ft=9_000, other_impervious_sq_ft=ACRE)

    assert found == ["195-9E(1)", "195-9C"]


@pytest.mark.parametrize(
    ("change", "dropped"),
    [
        ({"land_division": LandDivision.NONE}, {"195-10C(5)", "195-10C(7)"}),
        ({"land_division": LandDivision.CSM}, set()),
        ({"linear_ft": 0}, {"195-9E(2)(b)[12]", "195-9E(2)(c)[6]"}),
        ({"bmp_maintenance": False}, {"195-9C(18)"}),
        ({"publicly_funded": True}, {"195-10G(12)(i)"}),
    ],
    ids=["no land division", "survey map", "no utility", "no maintenance", "public"],
)
def test_an_item_is_left_out_only_when_its_own_condition_fails(change, dropped):
    fullest = sections(Kind.PERMIT, **EVERYTHING)

    assert sections(Kind.PERMIT, **EVERYTHING | change) == [section for section in fullest if section not in dropped]


def test_a_small_job_shows_its_utility_line_however_short():
    assert "195-9E(1)(d)" in sections(Kind.PERMIT, disturbed_sq_ft=3_200, linear_ft=40)


def test_a_preliminary_letter_gets_the_site_map_and_the_preliminary_plans():
    assert sections(Kind.PRELIMINARY_LETTER, **EVERYTHING) == [
        *under("195-10C", 26),
        *under("195-9D", 2),
        *under("195-9D(3)", "abc"),
        *under("195-10F", 8),
        *under("195-10F(9)", "abcd"),
    ]


def test_a_preliminary_letter_with_no_road_and_under_half_an_acre_paved_gets_no_stormwater_items():
    found = groups(Kind.PRELIMINARY_LETTER, disturbed_sq_ft=ACRE, new_impervious_sq_ft=HALF_ACRE - 1)

    assert found == ["195-10C", "195-9D"]


def test_certification_gets_its_seven_review_items_and_no_others():
    assert sections(Kind.CERTIFICATION, **EVERYTHING) == under("195-7D(2)", "abcdefg")


def test_an_applicability_exemption_gets_its_six_items_and_no_others():
    assert sections(Kind.APPLICABILITY_EXEMPTION, **EVERYTHING) == under("195-6C(1)(d)", 6, "[]")


@pytest.mark.parametrize(
    ("criterion", "ground", "proof"),
    [
        ("off_site", "195-10E(1)(a)", under("195-10E(2)(d)", 3, "[]")),
        ("no_impact", "195-10E(1)(b)", []),
        ("site_conditions", "195-10E(1)(c)", []),
        ("standard", "195-10E(1)", []),
    ],
)
def test_a_technical_exemption_gets_the_site_map_and_only_the_ground_it_claims(criterion, ground, proof):
    assert sections(Kind.TECHNICAL_EXEMPTION, **EVERYTHING | {"criteria": (criterion,)}) == [
        *under("195-10C", 26),
        ground,
        *under("195-10E(2)", "abc"),
        *proof,
        "195-10E(2)(e)",
    ]


def test_a_group_with_nothing_that_applies_is_left_out():
    assert groups(Kind.TECHNICAL_EXEMPTION, criteria=()) == ["195-10C", "195-10E(2)"]


@pytest.mark.parametrize("kind", ON_THE_CLOCK)
@pytest.mark.parametrize("area", [3_200, ACRE])
def test_no_checklist_has_a_section_twice(kind, area):
    found = sections(kind, **EVERYTHING | {"disturbed_sq_ft": area})

    assert len(found) == len(set(found)) > 0


def test_every_item_is_one_or_two_sentences():
    for section, text in every_text().items():
        ends = re.findall(r"\.(?: [A-Z]|$)", text)
        assert text.endswith(".") and len(ends) <= 2, section


@pytest.mark.parametrize(
    ("section", "figures"),
    [
        ("195-9C(4)", ["at least 25 feet", "more than 30 days"]),
        ("195-9C(11)", ["at least 4 inches"]),
        ("195-9C(14)", ["within 7 days", "within 30 days"]),
        ("195-9C(15)", ["more than 7 days"]),
        ("195-9E(1)(b)", ["50 feet"]),
        ("195-9E(2)(b)", ["no more than 100 feet"]),
        ("195-9E(2)(b)[2]", ["no more than 2 feet"]),
        ("195-9E(2)(b)[4]", ["over 8 inches", "within 20 feet"]),
        ("195-10C(1)", ["no more than 100 feet"]),
        ("195-10C(9)", ["no more than 2 feet"]),
        ("195-10C(13)", ["100-year"]),
        ("195-10C(18)", ["within 50 feet"]),
        ("195-10E(1)", ["below 0.6 inch", "5 feet"]),
        ("195-10E(1)(b)", ["less than one acre"]),
        ("195-10G(4)(a)", ["no more than 100 feet"]),
        ("195-10G(4)(b)", ["no more than 40 feet", "2-foot"]),
        ("195-10G(7)", ["at least 15 feet"]),
    ],
)
def test_plain_wording_keeps_the_ordinances_figures(section, figures):
    text = every_text()[section]

    assert [figure for figure in figures if figure not in text] == []


def test_a_misspelled_tag_is_refused_rather_than_hiding_its_item():
    item = {"section": "12-3A", "when": ["permitt"], "text": "Draw the site."}
    law = replace(LAW, checklists=[{"title": "Sketch", "section": "12-3", "items": [item]}])
    with pytest.raises(ValueError, match="12-3A has an unknown tag: permitt"):
        checklist_for(scope(Kind.PERMIT), law)
