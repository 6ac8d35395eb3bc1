from datetime import date
from html import unescape
from urllib.parse import urlencode

from cases.models import Parcel
from cases.services import notes, sites
from tests.imports.steps import CASH, PERMIT, POND, bring_in
from tests.reviews import support
from tests.search.steps import bmp_on, context, imported_permit, open_case, pin, queries, stop_work
from tests.shared.visitor import Visitor


def found(village, **asked):
    return [row["case"].title for row in context(village.clerk, f"/office/cases/?{urlencode(asked)}")["rows"]]


def test_a_case_is_found_however_it_is_spaced_dotted_or_cased(village):
    barn = open_case(
        village, "Barn", "Zoë O'Brien-Müller", address="N12 W34567 St. Mary Rd", tax_keys=["MRTT 0336.011"]
    )
    imported_permit(barn, number="EC-19-44")
    open_case(village, "Pool", "Hal Brand", address="77 Third Street", tax_keys=["MRTT0011336"])
    barns = (
        "mrtt0336011|MRTT 0336 011|0336.011|336-011|mrtt 0336.011|SW-2027-0001|sw20270001|sw 2027 0001|ec1944|19-44|"
        "obrien|O\u2019Brien|o brien|MÜLLER|muller|Müller, Zoe|brie|n12w34567|w34567 st mary road|zoe barn"
    )
    assert {words: found(village, q=words) for words in barns.split("|")} == {w: ["Barn"] for w in barns.split("|")}
    for words in ("0011.336", "77 third st", "HAL"):
        assert found(village, q=words) == ["Pool"], words
    for words in ("zoe pool", "0336.012", "%", "_", ".*", "[", "\\", "ß中"):
        assert found(village, q=words) == [], words
    assert found(village, q="  ") == ["Pool", "Barn"]


def test_the_owners_address_finds_only_a_site_with_no_address_of_its_own(village):
    open_case(village, "At home")
    open_case(village, "Elsewhere", address="9 Mill St")
    assert found(village, q="W34567 Sample") == ["At home"]


def test_bmp_and_violation_numbers_find_their_case(village):
    open_case(village, "Other")
    case = open_case(village, "Ridge")
    assert found(village, q=bmp_on(case).number) == ["Ridge"]
    assert found(village, q=stop_work(village, case).violation.number) == ["Ridge"]


def test_the_numbers_in_the_offices_old_spreadsheets_find_their_case(village):
    first, second = {"Permit number": "EC-1"}, {"Permit number": "EC-2"}
    bring_in(village, "permits", {**PERMIT, **first, "Project": "Ridge"}, {**PERMIT, **second, "Project": "Creek"})
    bring_in(village, "bmps", {**POND, **first, "BMP number": "WP-07"}, {**POND, **second, "BMP number": ""})
    bring_in(village, "assurances", {**CASH, **second, "Reference": "Check 88-412"})
    assert [found(village, q=words) for words in ("wp07", "88412", "null")] == [["Ridge"], ["Creek"], []]


def test_only_staff_get_the_search_box(village):
    assert b'name="q"' in Visitor(village.inspector).open("/").body
    assert b'name="q"' not in Visitor(village.owner).open("/").body


def test_staff_do_not_find_drafts_or_their_own_cases(village):
    village.draft(title="Draft")
    case = village.file().case
    village.approve_permit(case.applications.get())
    support.bring_in(village, case, village.clerk)
    assert found(village) == found(village, q="0336") == []
    clerk = Visitor(village.clerk)
    assert "0336.011" not in clerk.open("/office/cases/?q=0336")
    assert case.number not in clerk.open("/office/permits/").text + clerk.open("/office/map/").text
    assert clerk.open(f"/office/parcels/{Parcel.objects.get().pk}/").status == 404
    assert [row["case"] for row in context(village.reviewer, "/office/cases/")["rows"]] == [case]


def test_the_date_decides_the_status_before_any_sweep(village):
    village.file(title="Filed")  # Due March 15.
    imported_permit(open_case(village, "Imported"), expires_on=date(2027, 3, 15))
    imported_permit(open_case(village, "Closed"), "terminated")
    imported_permit(open_case(village, "Unissued"), "approved", issued_on=None)
    open_case(village, "Bare")
    stop_work(village, open_case(village, "Stopped"))

    def statuses():
        return {row["case"].title: row["status"].key for row in context(village.clerk, "/office/cases/")["rows"]}

    same = {"Closed": "terminated", "Unissued": "unissued", "Bare": "none", "Stopped": "stopped"}
    village.go_to(date(2027, 3, 15))
    assert statuses() == {**same, "Filed": "in_review", "Imported": "active"}
    assert found(village, sort="status") == ["Stopped", "Imported", "Unissued", "Filed", "Closed", "Bare"]
    village.go_to(date(2027, 3, 16))
    assert statuses() == {**same, "Filed": "deemed_approved", "Imported": "expired"}
    assert found(village, status="expired") == ["Imported"]
    assert found(village, kind="permit") == ["Filed"]
    assert found(village, status="in_review") == found(village, kind="certification") == []


def test_a_review_is_found_under_a_permit_that_is_in_force(village):
    imported_permit(village.file().case)
    assert found(village, status="in_review") == found(village, status="active") == ["Pole barn"]


def test_filters_order_and_page_all_stay_in_the_url(village, monkeypatch):
    monkeypatch.setattr("portal.shared.lists.paging.PAGE_SIZE", 2)
    for day, (title, owner) in enumerate([("b shed", "Cy"), ("C shed", "al"), ("A shed", "Bo"), ("Pool", "Di")], 1):
        open_case(village, title, owner, on=date(2027, 2, day))
    assert found(village, q="shed", sort="-name") == ["C shed", "b shed"]
    assert found(village, sort="owner") == ["C shed", "A shed"]
    assert found(village, since="2/2/27", until="Feb 3, 2027") == ["A shed", "C shed"]
    assert found(village, sort="parties__email", page="0x") == ["Pool", "A shed"]
    links = [unescape(link) for link in Visitor(village.clerk).open("/office/cases/?q=shed&sort=name").links]
    assert {"?q=shed&sort=name&page=2", "?q=shed&sort=-name", "?q=shed&sort=owner"} <= set(links)
    assert found(village, q="shed", sort="name", page=2) == ["C shed"]


def test_a_filter_that_cannot_be_read_says_why_and_lists_nothing(village):
    open_case(village)
    page = Visitor(village.clerk).open("/office/cases/?since=soon&status=nope")
    assert "“soon” is not a date" in page and "Choose one from the list" in page
    assert "Shed" not in page and b'value="soon"' in page.body


def test_permits_filter_and_sort_with_blanks_last(village):
    soon = imported_permit(open_case(village, owner="Ann Able"), expires_on=date(2027, 4, 1))
    late = imported_permit(open_case(village))
    open_ended = imported_permit(open_case(village), expires_on=None)

    def listed(query):
        return [row["permit"] for row in context(village.inspector, f"/office/permits/?{query}")["rows"]]

    assert listed("sort=expires") == [soon, late, open_ended]
    assert listed("sort=-expires") == [late, soon, open_ended]
    assert listed("expires_by=4/1/2027") == listed("q=able") == [soon]
    assert listed("status=expired") == []


def parcel_page(village, tax_key):
    return Visitor(village.clerk).open(f"/office/parcels/{Parcel.objects.get(tax_key=tax_key).pk}/")


def test_a_parcels_history_runs_through_its_splits_but_not_to_its_neighbors(village):
    clerk = village.by(village.clerk)
    farm = open_case(village, "Farm division", tax_keys=["F 100"])
    sites.split_parcel(farm, tax_key="F 100", into=["L 201", "L 202"], **clerk)
    house = open_case(village, "First house", tax_keys=["l201"])
    open_case(village, "Second house", tax_keys=["L 202"])
    sites.split_parcel(house, tax_key="L 201", into=["H 301", "H 302"], **clerk)
    notes.add_note(farm, text="Old drain tile here.", documents=[], **clerk)

    half = parcel_page(village, "H 301")
    assert "L 201, which was split from F 100" in half
    assert "Farm division" in half and "First house" in half and "Second house" not in half
    assert "Old drain tile here." in half and "Tax key F 100 split into L 201 and L 202" in half
    whole = parcel_page(village, "F 100")
    assert "L 201, L 202, H 301 (from L 201), H 302 (from L 201)" in whole
    assert "Second house" in whole and "F 100 (until March 1, 2027)" in whole
    assert found(village, q="f100") == ["Farm division"]
    assert whole.path in Visitor(village.clerk).open("/office/cases/?q=f100").links
    assert half.path in Visitor(village.clerk).open(house).links


def test_a_split_entered_backward_does_not_loop(village):
    case = open_case(village, tax_keys=["A 1"])
    sites.split_parcel(case, tax_key="A 1", into=["B 2"], **village.by(village.clerk))
    sites.split_parcel(case, tax_key="B 2", into=["A 1"], **village.by(village.clerk))
    assert "Tax key B 2 split into A 1" in parcel_page(village, "A 1")


def test_no_page_makes_more_queries_for_more_rows(village, standing_at_once, client):
    def add_one():
        case = village.file().case
        bmp = bmp_on(case, permit=imported_permit(case), next_inspection_on=date(2027, 6, 1))
        pin(village, case, bmp=bmp.number)
        stop_work(village, case)

    add_one()
    client.force_login(village.clerk)
    paths = [f"/office/{rest}" for rest in ("cases/?q=0336", "permits/", "map/", "map.geojson")]
    paths += [f"/office/parcels/{Parcel.objects.get().pk}/", "/register/", "/register/stop-work-orders/"]
    paths += [f"/api/v1/{name}" for name in ("cases", "permits", "deadlines", "bmps")]
    before = {path: queries(client, path) for path in paths}
    add_one()
    add_one()
    assert {path: queries(client, path) for path in paths} == before
