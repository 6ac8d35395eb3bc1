from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.changes import note_change
from cases.coordinates import Point
from cases.services import maps
from enforcement.services import appeals, orders, violations
from reviews.answers import Answers
from reviews.services import filing
from tests.shared.visitor import Visitor
from tests.village import OWNER

HERE, THERE = Point(43.1467, -88.3068), Point(43.16, -88.29)
TILES = {"tile_url": "https://tiles.example/{z}/{x}/{y}.png", "attribution": "Sample County", "center": HERE}


def open_case(village, title="Shed", owner="Olive Owner", on=None, **answers):
    """The quickest case to make: it has no application."""
    answers = Answers.model_validate({"title": title, "owner": {**OWNER, "name": owner}, **answers})
    return filing.open_case(answers, on=on, **village.by(village.clerk))


def imported_permit(case, state="active", **details):
    """As old records have them: with no application."""
    days = {"approved_on": date(2026, 5, 1), "issued_on": date(2026, 5, 4), "expires_on": date(2027, 12, 31)}
    permit = case.permits.create(
        **{"number": f"{case.number}-P1", "state": state, "work": "Grading", **days, **details}
    )
    note_change(case.pk)
    return permit


def bmp_on(case, **details):
    details = {"name": "Pond 1", "kind": "wet_pond", "location": "Outlot 1", "state": "in_service", **details}
    if details["state"] == "in_service":
        details.setdefault("next_inspection_on", date(2028, 3, 1))
    return case.practices.create(number=f"BMP-{case.pk}-{case.practices.count() + 1}", **details)


def pin(village, case, point=HERE, **options):
    maps.move_pin(case, point, **options, **village.by(village.inspector))


def choose_tiles(village, **changes):
    maps.choose_base_map(**{**TILES, **changes}, actor=village.administrator)


def violation_on(village, case):
    facts = violations.Facts("no_permit", "Grading by Gus Grader.", village.now.date(), [case.owner])
    return violations.open_violation(case, facts, **village.by(village.inspector))


def stop_work(village, case):
    order = orders.stop_work(violation_on(village, case), reasons="Mud in the creek.", **village.by(village.inspector))
    order.letter = village.post(order.letter)
    return order


def appeal(village, letter):
    filing, appellant = appeals.Filing("It is mistaken.", letter), appeals.Appellant.of_party(letter.case.owner)
    return appeals.file_on_case(letter.case, filing, appellant, **village.by(village.clerk))


def context(user, path):
    response = Visitor(user).open(path).response
    assert response.status_code == 200
    return response.context


def queries(client, path):
    with CaptureQueriesContext(connection) as made:
        assert client.get(path).status_code == 200, path
    return len(made)
