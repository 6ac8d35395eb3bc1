"""Figures at the ends of their ranges, in questions sound enough to be worked out. Random ones seldom are."""

import json
from copy import deepcopy
from itertools import product

import pytest

from demo.stories.design import _OFFICE_PARK, _typed
from reviews.design import reading
from reviews.design.columns import tables

TINY = ("1e-30", "0.000001")


@pytest.fixture
def ask(village, client):
    """Returns the status and the answer, once sure that it is JSON with no NaN or Infinity."""

    def post(route, question):
        response = client.post(f"/api/v1/{route}", question, content_type="application/json")
        assert response.status_code in (200, 422), question
        return response.status_code, json.loads(response.content, parse_constant=pytest.fail)

    return post


def test_runoff(ask):
    storms = (None, [[1e-9, 0.5], [2e-9, 1]], [[95.999, 0], [96, 1]])
    for acres, number, minutes, storm in product((0, 10**9), (*TINY, 100), (*TINY, 1440), storms):
        question = {"area_acres": acres, "curve_number": number, "tc_minutes": minutes, "rain_in": 100}
        status, answer = ask("runoff", {**question, "distribution": storm})
        assert status == 422 or (0 <= answer["runoff_in"] <= 100 and answer["peak_cfs"] >= 0)


def test_shoreland_and_deadline(ask):
    for lot, covered, before in product((1, 10**9), (0, *TINY, 10**9), (0, 10**9)):
        figures = {"lot_sq_ft": lot, "impervious_sq_ft": covered, "lawful_existing_sq_ft": before}
        assert ask("shoreland", {**figures, "riparian": True})[0] == 200
    for received, days in product(("1950-01-01", "2095-12-31T23:59:59+00:00"), (0, 1000)):
        assert ask("deadline", {"received": received, "working_days": days})[0] == 200


@pytest.mark.slow
def test_each_figure_of_a_whole_design(ask):
    design = reading.read(_typed(_OFFICE_PARK)).summary.stored()
    assert ask("design-check", design)[1]["second_opinion"]["ponds"]
    for name in design.keys() & tables().keys():
        table = tables()[name]
        for column in (each for each in table.columns if each.kind == "number"):
            most = [each.le for each in table.row.model_fields[column.name].metadata if hasattr(each, "le")]
            for figure in (0, *TINY, str(min([10**9, *most]))):
                changed = deepcopy(design)
                rows = changed[name] if table.most else [changed[name]]
                next((row for row in rows if column.name in row), rows[0])[column.name] = figure
                ask("design-check", changed)
