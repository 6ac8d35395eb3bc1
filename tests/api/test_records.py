import re
from datetime import date, datetime

import pytest
from django.test import Client

from accounts.models import ApiToken, User
from accounts.refusals import NotAllowed
from cases.services import parties
from enforcement.services import hearings, notices
from office.accounts import api_tokens
from permits.services.construction import stabilization
from portal.shared.middleware import POLICY
from tests.bmps import steps as upkeep_steps
from tests.construction import steps as site_steps
from tests.permits.steps import approved, receive
from tests.search.steps import HERE, appeal, bmp_on, imported_permit, open_case, violation_on
from tests.shared import routes
from tests.shared.visitor import Visitor
from tests.village import CENTRAL

LISTS = [f"/api/v1/{name}" for name in ("cases", "permits", "deadlines", "bmps")]


def bearing(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def program(village, user):
    return bearing(api_tokens.make("Test", **village.by(user)))


def test_a_token_is_shown_once_stored_as_a_digest_and_stops_when_revoked(village):
    clerk = Visitor(village.clerk)
    form = clerk.open("/accounts/api-tokens/")
    made = form.send(name="County GIS")
    secret = re.search(r"sd_\w{40}", made.text)[0]
    assert "no-store" in made.response["Cache-Control"]
    assert secret[3:] not in str(list(ApiToken.objects.values())) + clerk.open(made.path).text
    assert "already have a token with this name" in form.send(name="County GIS").problems
    assert bearing(secret).get(LISTS[0]).status_code == 200
    assert "last used March 1, 2027" in clerk.open(made.path)

    token = ApiToken.objects.get()
    with pytest.raises(NotAllowed):
        api_tokens.revoke(token, **village.by(village.reviewer))
    assert "County GIS" not in Visitor(village.reviewer).open(made.path).text.partition("Make a token")[2]
    assert "revoked by Ada" in Visitor(village.administrator).open(f"{made.path}{token.pk}/revoke/").save()
    assert bearing(secret).get(LISTS[0]).status_code == 401


def test_a_token_follows_its_users_roles_and_opens_no_page(village):
    open_case(village)
    reader = program(village, village.clerk)
    assert reader.get(LISTS[0]).json()["count"] == 1
    assert reader.get("/office/cases/").status_code == 302
    assert reader.post(LISTS[0]).status_code == 405
    User.objects.filter(pk=village.clerk.pk).update(is_clerk=False)
    assert reader.get(LISTS[0]).json()["count"] == 0
    User.objects.filter(pk=village.clerk.pk).update(is_active=False)
    assert reader.get(LISTS[0]).status_code == 401


def test_the_api_shows_each_role_exactly_what_the_pages_do(village):
    scene = routes.Scene(village)
    permit = imported_permit(scene.case)
    records = {"cases": scene.case, "permits": permit, "bmps": bmp_on(scene.case)}
    draft = village.draft().case
    for role, user in scene.users.items():
        reader, allowed = program(village, user) if user else Client(), role in routes.ON_CASE
        for name, record in records.items():
            assert (Visitor(user).client.get(record.get_absolute_url()).status_code == 200) is allowed
            expected = 200 if allowed else 404 if user else 401
            assert reader.get(f"/api/v1/{name}/{record.number}").status_code == expected, (role, name)
        for path in LISTS:
            answer = reader.get(path)
            assert bool(answer.json()["items"]) is allowed if user else answer.status_code == 401, (role, path)
        assert reader.get(f"/api/v1/cases/{draft.number}").status_code in (401, 404)
    reader = bearing(api_tokens.make("Another", **village.by(scene.users["representative"])))
    parties.remove(scene.representative, **village.by(village.owner))
    assert reader.get(LISTS[0]).json()["count"] == 0


def test_a_bad_token_is_refused_even_in_a_signed_in_browser(village):
    browser = Visitor(village.clerk).client
    assert browser.get(LISTS[0]).status_code == 200
    assert browser.get(LISTS[0], headers={"Authorization": "Bearer sd_wrong"}).status_code == 401


def test_a_case_reads_as_the_law_has_it_today(village):
    application = village.file(pin=HERE)
    bmp = bmp_on(application.case)
    reader, path = program(village, village.owner), "/api/v1/cases/SW-2027-0001"
    case = reader.get(path).json()
    assert (case["name"], case["landowner"], case["tax_keys"]) == ("Pole barn", "Olive Owner", ["MRTT 0336.011"])
    assert case["location"] == {"latitude": 43.1467, "longitude": -88.3068}
    assert reader.get(f"/api/v1/bmps/{bmp.number}").json()["location"] == case["location"]
    assert (case["status"], case["applications"][0]["due_on"]) == ("in_review", "2027-03-15")
    village.go_to(date(2027, 3, 16))
    [filed] = reader.get(path).json()["applications"]
    assert (filed["status"], filed["due_on"], filed["decided_on"]) == ("deemed_approved", None, "2027-03-16")
    assert [each["kind"] for each in reader.get(LISTS[2]).json()["items"]] == ["bmp_inspection"]


def test_following_next_gives_every_match_once(village):
    numbers = [imported_permit(open_case(village, title)).number for title in ("Shed", "Pool", "Shed", "Shed")]
    reader, path, seen = program(village, village.clerk), "/api/v1/permits?q=shed&page_size=2", []
    while path:
        page = reader.get(path).json()
        assert page["count"] == 3
        seen, path = [*seen, [each["number"] for each in page["items"]]], page["next"]
    assert seen == [[numbers[0], numbers[2]], [numbers[3]]]
    assert reader.get("/api/v1/permits?page=9").json()["items"] == []
    assert reader.get("/api/v1/permits?case=SW-2027-0002&status=active").json()["count"] == 1
    assert reader.get("/api/v1/permits?status=expired").json()["count"] == 0
    for field, value in (("page", 0), ("page", "9" * 30), ("page_size", 201), ("status", "nope"), ("case", "%00")):
        answer = reader.get(f"/api/v1/permits?{field}={value}")
        assert (answer.status_code, answer.json()["detail"][0]["loc"][-1]) == (422, field)
    assert reader.get("/api/v1/permits/%00").status_code == 404


def test_deadlines_come_soonest_first_from_every_part_of_the_office(village):
    village.file()  # Ten working days from Monday, March 1.
    permit = approved(village)
    receive(village, permit, 500000, form="bond", issuer="Surety Co", reference="B-1", expires_on=date(2028, 6, 1))
    old = open_case(village)
    imported_permit(old, expires_on=date(2027, 8, 1))
    bmp_on(old, next_inspection_on=date(2027, 2, 1))
    inspector = village.by(village.inspector)
    notice = notices.write_notice(violation_on(village, old), actions=[("Seed it.", date(2027, 3, 9))], **inspector)
    village.post(notice)
    reader = program(village, village.clerk)

    def listed(query=""):
        items = reader.get(f"/api/v1/deadlines?{query}").json()["items"]
        return [(each["kind"], each["due_on"], each["overdue"]) for each in items]

    expected = [
        ("bmp_inspection", "2027-02-01", True),
        ("remedial_action", "2027-03-09", False),
        ("review", "2027-03-15", False),
        ("permit_expiry", "2027-08-01", False),
    ]
    assert listed("through=2027-08-01") == expected
    assert listed("kind=assurance_expiry") == [("assurance_expiry", "2028-06-01", False)]
    at = datetime(2027, 5, 3, 19, 30, tzinfo=CENTRAL)  # Already May 4 in UTC.
    hearings.set_hearing(appeal(village, notice), at=at, place="Village Hall", **village.by(village.clerk))
    assert listed(f"case={old.number}") == [expected[0], ("hearing", "2027-05-03", False), expected[3]]


def test_repairs_duties_and_upkeep_notices_are_deadlines_until_they_are_met(village):
    pond = upkeep_steps.pond_in_service(village)
    upkeep_steps.require(village, pond)  # Due in 30 days.
    permit = site_steps.working(village)
    site_steps.inspect(village, permit, site_steps.FENCE_DOWN)
    duty = stabilization.start_duty(permit, "stockpile", **village.by(village.owner))
    reader = program(village, village.owner)

    def due(kind):
        return [each["due_on"] for each in reader.get(f"/api/v1/deadlines?kind={kind}").json()["items"]]

    assert due("bmp_notice") == ["2027-03-31"]
    assert reader.get(f"/api/v1/bmps/{pond.number}").json()["status"] == "under_notice"
    assert due("site_repair") == ["2027-03-04"]  # 24 hours after the inspection of March 3.
    assert due("site_duty") == [duty.due_on.isoformat()]
    site_steps.go(village, 4)
    stabilization.finish_duty(duty, note="Seeded.", **village.by(village.owner))
    assert due("site_duty") == []


def test_weekly_and_rain_inspections_are_deadlines_until_the_site_is_inspected(village):
    permit = site_steps.working(village)  # From March 3.
    site_steps.go(village, 4, 15)
    site_steps.rain(village, "0.75")
    reader = program(village, village.owner)

    def due():
        items = reader.get("/api/v1/deadlines?through=2027-03-31").json()["items"]
        return [(each["kind"], each["due_on"], each["due_at"], each["overdue"]) for each in items]

    after_rain = ("rain_inspection", "2027-03-05", "2027-03-05T15:00:00-06:00")
    weekly = ("weekly_inspection", "2027-03-10", None, False)
    assert due() == [(*after_rain, False), weekly]
    site_steps.go(village, 5, 16)
    assert due() == [(*after_rain, True), weekly]
    site_steps.inspect(village, permit)
    assert due() == [("weekly_inspection", "2027-03-12", None, False)]


def test_the_reference_covers_every_route_and_loads_nothing_from_elsewhere(village, client):
    page, described = Visitor().open("/api/v1/docs"), client.get("/api/v1/openapi.json").json()
    assert page.response["Content-Security-Policy"] == POLICY
    assert not re.search(rb'(src|href)="(https?:)?//', page.body)
    assert set(LISTS) < set(described["paths"])
    for path, methods in described["paths"].items():
        assert all(f"{method.upper()} {path}" in page for method in methods)
    assert described["paths"][LISTS[0]]["get"]["security"] == [{"Token": []}]
    assert "page_size integer (at least 1, at most 200), optional, default 50" in page
