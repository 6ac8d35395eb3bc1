from datetime import date

from enforcement.services import orders
from tests.search.steps import appeal, context, imported_permit, open_case, stop_work, violation_on
from tests.shared.visitor import Visitor

ORDERS = "/register/stop-work-orders/"


def test_the_register_lists_issued_permits_as_they_stand_today(village):
    issued = village.approve_permit(village.file(address="5 Creek Rd"))
    village.approve_permit(village.file(), assurance_cents=100, estimate_cents=100)
    old = imported_permit(open_case(village), expires_on=date(2027, 2, 28))

    def listed(query=""):
        return [(row["number"], row["status"].label) for row in context(None, f"/register/?{query}")["rows"]]

    assert listed() == [(issued.number, "In force"), (old.number, "Expired")]
    assert listed("q=5+creek+road") == listed("q=0336011") == listed("since=1/1/2027") == listed()[:1]
    assert listed("status=expired") == listed()[1:]
    page = Visitor().open("/register/")
    assert {"/fees/", "/forms/application.pdf"} <= set(page.links)
    assert "/register/" in Visitor().open("/").links


def test_nobody_can_be_read_or_searched_for_in_the_register_or_the_status_page_that_it_links_to(village):
    case = village.approve_permit(village.file(title="Olive's barn")).case
    stop_work(village, case)
    assert b"Olive" not in Visitor().open(f"/status/{case.permits.get().number}/").body
    for path in ("/register/", ORDERS):
        page = Visitor().open(path)
        assert "MRTT 0336.011" in page and "Stop-work order" in page
        for private in ("Olive", "262-555", "W34567", "olive@", "Gus", "Mud in the creek"):
            assert private.encode() not in page.body
            assert context(None, f"{path}?q={private}")["rows"] == [], private


def test_a_stop_work_order_shows_whether_it_is_in_force_stayed_or_lifted(village):
    standing, stayed, lifted = (stop_work(village, open_case(village, address=f"{n} Elm St")) for n in (1, 2, 3))
    violation_on(village, open_case(village, address="4 Elm St"))
    appeal(village, stayed.letter)
    orders.lift(lifted, reason="Fixed.", **village.by(village.inspector))
    for order in (standing, stayed, lifted):
        imported_permit(order.case)

    def listed(query):
        return [(row["place"], row["status"].label) for row in context(None, f"{ORDERS}?{query}")["rows"]]

    expected = [("1 Elm St", "In force"), ("2 Elm St", "On hold during an appeal"), ("3 Elm St", "Lifted")]
    assert listed("sort=site") == expected
    assert listed("status=stayed") == listed(f"q={stayed.case.number}-P1") == expected[1:2]
    assert [row["place"] for row in context(None, "/register/")["rows"] if row["status"].key == "stopped"] == [
        "1 Elm St"
    ]
