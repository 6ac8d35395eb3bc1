from decimal import Decimal

import pytest
from django.conf import settings

from cases.parsing import Unreadable
from ordinance.design.summary import Summary
from portal.design.topics import TOPICS
from reviews.design.columns import tables
from reviews.design.pasting import pasted_in
from reviews.design.reading import as_typed, read, with_pasted
from tests.design.designs import two_points, with_pond


def pasted(table, text, rows=()):
    return read({table: with_pasted(tables()[table], list(rows), text)})


def test_figures_are_read_as_people_write_them():
    found = read(
        {"channels": [{"name": "Swale", "drainage_acres": "1,250 ac", "side_slope": "3H:1V", "storm_years": "25-yr"}]}
    )
    (row,) = found.summary.channels
    assert (row.drainage_acres, row.side_slope, row.storm_years, found.problems) == (1250, 3, 25, {})


def test_a_bad_cell_is_named_and_the_rest_of_its_row_is_kept():
    row = {"point": "A", "development": "farm", "solids_percent": "180", "phosphorus_percent": "75 %"}
    found = read({"pollutants": [row, {"point": "a"}, {"solids_percent": "80"}, {"point": "x" * 41}]})

    assert [(each.solids_percent, each.phosphorus_percent) for each in found.summary.pollutants] == [(None, 75)]
    assert found.problems == {
        ("pollutants", 0, "development"): "“farm” is not one of the choices.",
        ("pollutants", 0, "solids_percent"): "Enter a number up to 100.",
        ("pollutants", 1, "point"): "Another row has this name.",
        ("pollutants", 2, "point"): "Name this row, or it cannot be checked.",
        ("pollutants", 3, "point"): "Shorten this to 40 characters.",
    }


@pytest.mark.parametrize(
    "text",
    [
        "North\tIn-fill\t82%\t76\r\n",
        "North,infill,82,76",
        "Outfall\tType\tTSS\tTP\nNorth\tin-fill\t82\t76\t\t\n\n",
        "Phosphorus removed (%)\tDischarge point\tSuspended solids removed\tdevelopment\n76\tNorth\t82\tIn-fill",
        '"Phosphorus\nremoved"\t"Discharge\npoint"\tSuspended solids removed\tdevelopment\n76\tNorth\t82\tIn-fill',
        "Discharge point\tType\tSuspended solids removed\tTP\nNorth\tIn-fill\t82\t76",
        "North;infill;82;76",
        "North\tIn-fill\t8.2E+01\t7.6e1",
    ],
)
def test_pasted_rows_are_read_with_or_without_headings(text):
    (row,) = pasted("pollutants", text).summary.pollutants
    assert (row.point, row.development, row.solids_percent, row.phosphorus_percent) == ("North", "infill", 82, 76)


def test_a_title_units_and_a_total_are_left_out_and_named():
    text = "Pond report, 2027\n\nPond\tElevation\tTotal storage\n\tft\tcu ft\nEast\t900\t0\n\t902\t9000\nTotal\t\t9000"
    found = pasted_in(tables()["stages"], text)
    assert [row["elevation_ft"] for row in found.rows] == ["900", "902"]
    assert found.left_out == ["Pond report, 2027", "ft", "Total"]


def test_a_list_of_names_or_of_unreadable_figures_is_not_taken_for_headings():
    assert [row.name for row in pasted("access", "North pond\nSouth pond").summary.access] == [
        "North pond",
        "South pond",
    ]
    assert list(pasted("access", "North pond\tabout 15").problems) == [("access", 0, "width_ft")]


def test_an_accent_names_the_same_row_however_it_is_encoded():
    (row,) = pasted("access", "Pe\xf1a pond\t15\nPen\u0303a pond\t\t3").summary.access
    assert (row.width_ft, row.ponding_in) == (15, 3)


def test_a_pasted_row_fills_in_the_row_with_its_name():
    (row,) = pasted("peaks", "north\t1.5", [{"point": "North", "before_1": "9", "after_1": "2"}]).summary.peaks
    assert (row.before_1, row.after_1) == (Decimal("1.5"), 2)


def test_a_figure_below_its_bound_is_told_the_bound():
    found = read({"conduits": [{"name": "Pipe", "n": "0.001", "design_cfs": "0"}]})
    assert sorted(found.problems.values()) == ["Enter a number greater than 0.", "Enter a number of at least 0.005."]


def test_a_pond_named_once_holds_for_the_rows_below_it():
    stages = pasted("stages", "East\t100\t0\n\t102\t9,000\nWest\t90\t0\n\t93\t500").summary.stages
    assert [each.pond for each in stages] == ["East", "East", "West", "West"]


def test_covers_can_be_pasted_by_name():
    (row,) = pasted("covers", "Lots\tWoods, good\tb\t2.5").summary.covers
    assert (row.cover, row.soil_group) == ("woods_good", "B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\t1\t2\t3", "Row 1 has 4 cells"),
        ("\n".join(f"{n}\t15" for n in range(21)), "up to 20 rows"),
        ("Name of pond\t100-year ponding on it\tEasement width\nA\t0\t15", "“Name of pond” is not one of"),
        ("Practice\tEasement width\tEasement width\nA\t12\t15", "Two columns are headed “Easement width”"),
    ],
)
def test_a_paste_that_does_not_fit_is_refused(text, message):
    with pytest.raises(Unreadable, match=message):
        pasted("access", text)


def test_a_summary_survives_being_typed_out_again():
    summary = Summary.model_validate(two_points(**with_pond(), fueling={"has_fueling": False}, none_on_site=["roads"]))
    assert read(as_typed(summary)).summary == summary


def test_every_table_has_a_page_and_every_full_page_can_be_posted():
    assert sorted(name for topic in TOPICS.values() for name in topic.tables) == sorted(tables())
    for topic in TOPICS.values():
        fields = sum(len(tables()[name].columns) * (tables()[name].most or 1) + 2 for name in topic.tables)
        assert fields + 2 <= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
