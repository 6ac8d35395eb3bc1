"""“Do I need a permit?” on its pages and through the API."""

import pytest

from reviews.models import Application
from tests.village import PASSWORD

FLAGS = ("permit_required", "erosion_control", "stormwater_management", "preliminary_letter", "certification")
PLAIN = {"title": "Patio", "lot_position": "outside"}
LAKE_PATIO = {"lot_position": "riparian", "disturbed_sq_ft": 700, "new_impervious_sq_ft": "20 x 30"}


def answer_all(visitor, **answers):
    page, answers = visitor.open("/do-i-need-a-permit/"), {**PLAIN, **answers}
    while not page.path.endswith("/answer/"):
        page = page.save(**{name: value for name, value in answers.items() if name in page.form.values})
    return page


def call(client, route, question):
    return client.post(f"/api/v1/{route}", question, content_type="application/json")


@pytest.mark.parametrize(
    ("project", "required"),
    [
        ({"disturbed_sq_ft": 2999}, False),
        ({"disturbed_sq_ft": 3000}, True),
        ({"disturbed_sq_ft": 100, "excavation_cu_yd": 401}, True),
        ({"disturbed_sq_ft": 100, "linear_ft": 300}, True),
        ({"disturbed_sq_ft": 500000, "activity": "agriculture"}, False),
        ({"disturbed_sq_ft": 500000, "land_division": "subdivision", "new_road": True}, True),
    ],
)
def test_the_pages_and_the_api_give_the_same_answer(visitor, client, project, required):
    page, found = answer_all(visitor, **project), call(client, "screen", project).json()
    assert found["permit_required"] is required is ("You need a stormwater permit" in page)
    assert found["reasons"] and all(each["text"] in page and each["section"] in page for each in found["reasons"])
    offered = [kind for form in page.forms for kind in form.choices.get("kind", [])]
    assert all(found[kind] is (kind in offered) for kind in ("preliminary_letter", "certification"))
    assert (f"Up to {found['review_working_days']} working days" in page) is required


def test_the_answers_carry_over_through_sign_up_into_the_application(visitor):
    answer = answer_all(visitor, disturbed_sq_ft=" 1.5 ", disturbed_sq_ft_unit="acres", fill_cu_yd="12,000")
    sign_up = answer.save(kind="permit", role="owner")
    tasks = sign_up.save(name="Nina New", email="nina@example.org", password1=PASSWORD)
    assert "Responsible parties" in tasks and "Who, where and when" not in tasks  # A large job has its task list.
    assert visitor.open(answer.path).save(kind="permit", role="owner").path == tasks.path
    sizes = visitor.open(Application.objects.get(), "steps/quantities/")
    typed = [sizes.value(name) for name in ("disturbed_sq_ft", "disturbed_sq_ft_unit", "fill_cu_yd")]
    assert typed == ["1.5", "acres", "12,000"]


def test_an_unreadable_answer_is_named_and_kept_and_no_question_can_be_skipped(visitor):
    ground = visitor.open("/do-i-need-a-permit/").save(**PLAIN).send(disturbed_sq_ft="abc")
    assert "“abc” is not a number" in ground.problems and ground.value("disturbed_sq_ft") == "abc"
    assert visitor.open("/do-i-need-a-permit/answer/").path == ground.path


@pytest.mark.parametrize(
    ("decides", "project", "headline"),
    [
        (True, {}, "You need a shoreland permit"),
        (True, {"lot_position": "within", "new_impervious_sq_ft": 0, "rebuilds_surface": True}, "You need a shoreland"),
        (True, {"activity": "septic"}, "You need a shoreland permit"),
        (True, {"disturbed_sq_ft": 3000}, "You need a stormwater permit and a shoreland permit"),
        (False, {}, "You may need a shoreland permit"),
        (True, {"new_impervious_sq_ft": 0}, "You do not need a stormwater permit"),
        (True, {"lot_position": "outside"}, "You do not need a stormwater permit"),
    ],
)
def test_hard_surface_near_water_is_in_the_headline(village, visitor, decides, project, headline):
    village.configure(administers_shoreland=decides)
    page = answer_all(visitor, **{**LAKE_PATIO, **project})
    assert f"<h1>{headline}" in page.body.decode() and bool(page.forms) is ("You need" in headline)


def test_a_lake_patio_goes_straight_to_the_shoreland_application_which_still_asks_for_older_surfaces(village, owner):
    village.configure(administers_shoreland=True)
    size = owner.open("/do-i-need-a-permit/").save(title="Patio", lot_position="riparian")
    assert "New hard surface" in size.send(disturbed_sq_ft="700").problems
    answer_all(owner, **LAKE_PATIO).save(role="owner")
    draft = Application.objects.get(kind="shoreland")
    assert owner.open(draft, "steps/lot/").value("lot_position") == "riparian" and "Not finished" in owner.open(draft)
    for page in (owner.open(draft, "steps/surfaces/"), owner.open("/shoreland/")):
        assert [page.value(f"surface_0_{part}") for part in ("name", "sq_ft", "plan")] == ["Patio", "600", "new"]


def test_each_address_of_the_six_old_pages_still_asks(visitor):
    for key in ("work", "ground", "digging", "surfaces", "lots", "other"):
        assert visitor.open(f"/do-i-need-a-permit/{key}/").forms


def test_an_empty_question_needs_nothing(village, client):
    found = call(client, "screen", {}).json()
    assert set(found) == {*FLAGS, "fee_exempt", "review_working_days", "reasons"}
    assert not any(found[name] for name in FLAGS) and found["review_working_days"] is None
    assert not client.cookies


@pytest.mark.parametrize(("days", "due"), [(10, "2027-01-05"), (20, "2027-01-20")])
def test_a_deadline_skips_the_holidays_given(village, client, days, due):
    question = {"received": "2026-12-18", "working_days": days, "holidays": ["2026-12-25", "2027-01-01", "2027-01-18"]}
    assert call(client, "deadline", question).json()["due"] == due


def test_a_deadline_uses_the_offices_day_and_calendar_unless_told_otherwise(village, client):
    village.close_on(village.now.date().replace(day=5))
    question = {"received": "2027-03-02T05:30:00Z", "working_days": 10}
    found = call(client, "deadline", question).json()
    assert (found["received"], found["due"]) == ("2027-03-01", "2027-03-16")
    assert found["due"] == village.file().clock.due_on.isoformat()
    assert call(client, "deadline", {**question, "holidays": []}).json()["due"] == "2027-03-15"


def test_bad_input_gets_422_naming_the_field(village, client):
    good = {"screen": {}, "deadline": {"received": "2027-03-01", "working_days": 10}}
    bad = {
        ("screen", "disturbed_sq_ft"): [-1, "abc", True, None, [], "NaN", "Infinity", 1e300, float("nan")],
        ("screen", "new_road"): ["maybe", 2],
        ("screen", "activity"): ["mining", 3],
        ("screen", "acres"): [1],
        ("deadline", "received"): ["soon", "2027-02-30", "2027-03-01T10:00:00", "0001-01-01T00:00+14:00", 5, None],
        ("deadline", "working_days"): [-1, 1.5, "ten", True, 10**30, None],
        ("deadline", "holidays"): ["2027-03-05", ["never"]],
        ("deadline", "weekends"): [True],
    }
    for (route, name), values in bad.items():
        for value in values:
            response = call(client, route, {**good[route], name: value})
            assert response.status_code == 422, (name, value)
            assert name in response.json()["detail"][0]["loc"], (name, value)
    assert "working_days" in call(client, "deadline", {"received": "2027-03-01"}).json()["detail"][0]["loc"]


def test_what_is_not_a_json_object_gets_422(village, client):
    for body in (b"{", b"[]", b"null", b"3", b"\xff", b"[" * 100_000, b'{"\\ud800": 1}'):
        assert call(client, "screen", body).status_code == 422, body[:20]
