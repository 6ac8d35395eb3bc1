import pytest
from pytest import approx

from tests.design.designs import two_points, with_pond
from tests.design.test_hydrology import PUBLISHED

SITE = {"area_acres": 90, "curve_number": 78, "tc_minutes": 90, "rain_in": 5}


@pytest.fixture
def ask(client, village):
    return lambda route, body: client.post(f"/api/v1/{route}", body, content_type="application/json")


def refused_at(response):
    assert response.status_code == 422
    return [part for problem in response.json()["detail"] for part in problem["loc"]]


def test_runoff_with_a_given_storm_matches_the_nrcs_manual(ask):
    storm = [[tenth / 10, share] for tenth, share in enumerate(PUBLISHED["noaa_c"])]
    found = ask("runoff", {**SITE, "distribution": storm}).json()

    assert found == {"runoff_in": approx(2.71, abs=0.01), "peak_cfs": approx(92.33, rel=0.05)}
    assert ask("runoff", SITE).json()["peak_cfs"] > 1.05 * found["peak_cfs"]  # MSE3 is the sharper storm.


@pytest.mark.parametrize("change", [{"rain_in": 0}, {"rain_in": 0.5}, {"rain_in": 0, "curve_number": 100}])
def test_rain_that_all_soaks_in_gives_nothing(ask, change):
    assert ask("runoff", {**SITE, **change}).json() == {"runoff_in": 0, "peak_cfs": 0}


def test_runoff_names_the_field_that_is_wrong(ask):
    wrong = {
        "area_acres": [-1, "many", True, None, "NaN", 1e30],
        "curve_number": [0, 101, 1e-20],
        "tc_minutes": [0, 1441],
        "rain_in": [-0.1, 101],
        "distribution": [
            [],
            "mse3",
            [[0, 0], [24, 0.5]],
            [[0, 0], [24, 1.5]],
            [[0, 0.2], [24, 1]],
            [[0, 0], [97, 1]],
            [[0, 0], [0, 1]],
            [[0, 0], [6, 0.8], [12, 0.7], [24, 1]],
            [[0, 0, 0], [24, 1]],
        ],
        "slope": [1],
    }
    for field, values in wrong.items():
        for value in values:
            assert field in refused_at(ask("runoff", {**SITE, field: value})), value
    for field in SITE:
        assert field in refused_at(ask("runoff", {name: SITE[name] for name in SITE if name != field}))


def test_the_checks_come_with_reasons_and_a_second_opinion(ask):
    found = ask("design-check", two_points(**with_pond(to="South ditch"))).json()

    assert found["counts"]["does_not_meet"] == 1
    assert found["reasons"] == [
        {"section": "195-10D(1)(a)", "text": "South ditch: 10-year peak flow. Required: At most 6 cfs. Given: 6.5 cfs."}
    ]
    assert [each["status"] for each in found["checks"] if each["table"] == "peaks"].count("meets") == 7
    assert [each["theirs_cfs"] for each in found["second_opinion"]["peaks"]] == [2, 3, 6, 15, 2, 3, 6.5, 14]
    assert found["second_opinion"]["ponds"][0]["level_ft"] > 100
    assert ask("design-check", {}).json()["second_opinion"] is None


def test_the_checks_name_the_field_that_is_wrong(ask):
    for body, field in [
        ({"erosion": {"soil_loss": -1}}, "soil_loss"),
        ({"erosion": {"soil_loss": True}}, "soil_loss"),
        ({"erosion": {"soil_loss": "1e999"}}, "soil_loss"),
        ({"erosion": {"color": 1}}, "color"),
        ({"fueling": {"has_fueling": "yes"}}, "has_fueling"),
        ({"pollutants": [{"point": "A", "solids_percent": 101}]}, "solids_percent"),
        ({"waters": [{"name": "A", "kind": "ocean"}]}, "kind"),
        ({"covers": [{"basin": "A", "cover": "lava"}]}, "cover"),
        ({"peaks": [{"before_1": 1}]}, "point"),
        ({"peaks": [{"point": "A"}, {"point": "a"}]}, "peaks"),
        ({"ponds": [{"name": str(number)} for number in range(9)]}, "ponds"),
    ]:
        assert field in refused_at(ask("design-check", body))


def test_both_routes_are_described(client, village):
    assert {"/api/v1/runoff", "/api/v1/design-check"} <= client.get("/api/v1/openapi.json").json()["paths"].keys()
