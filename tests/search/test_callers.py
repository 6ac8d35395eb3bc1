"""One box finds a case by whatever a caller says, and only the office's box finds what is private."""

from urllib.parse import urlencode

import pytest

from cases.models import IndexCard
from office.standing import outdating
from portal.shared.lists.terms import terms_of
from reviews.services import drafts
from tests.search.steps import bmp_on, context, imported_permit, open_case
from tests.search.test_search import found
from tests.shared.visitor import Visitor

PRIVATE = {
    "+1 (414) 555-0199": "Phone: 414.555.0199 x12",
    "4145550199": "Phone: 414.555.0199 x12",
    "555 0199": "Phone: 414.555.0199 x12",
    "Gus.K@Dig.example": "Email: gus.k@dig.example",
    "check #7731": "Check or payment number: 007731",
    "receipt R-2027-0412": "Receipt: R-2027-0412",
    "Lakeland Surety": "Assurance provided by: Lakeland Surety",
    "heron basin": "BMP: Heron basin",
    "mrtt 0999.123": "BMP's tax key: MRTT 0999.123",
    "5 Quarry Lane, Merton, WI 53056": "BMP at: 5 Quarry Ln",
    "foxglove association": "Responsible for a BMP: Foxglove Association",
}


@pytest.fixture
def barn(village):
    open_case(village, "Pool", address="2100 Oak St")
    case, today = open_case(village, "Barn", "Smith & Sons", address="210 N Mill St"), village.now.date()
    imported_permit(case)
    contact = {"phone": "414.555.0199 x12", "email": "gus.k@dig.example"}
    case.parties.create(role="contractor", name="Gus Kowalski", started_on=today, **contact)
    paid = {"receipt_number": "R-2027-0412", "reference": "007731", "happened_on": today, "recorded_at": village.now}
    case.account.create(kind="payment", cents=-100, **paid)
    case.assurances.create(form="cash", provided_by="Lakeland Surety")
    pond = bmp_on(case, name="Heron basin", location="5 Quarry Ln", tax_keys=["MRTT 0999.123"])
    pond.responsibilities.create(name="Foxglove Association", address="Box 8", started_on=today, actor=village.clerk)
    return case


def why(village, words):
    rows = context(village.clerk, f"/office/cases/?{urlencode({'q': words})}")["rows"]
    return [(row["case"].title, row["why"]) for row in rows]


def test_what_a_caller_says_finds_the_case_and_says_why(village, barn):
    assert {words: why(village, words) for words in PRIVATE} == {w: [("Barn", [PRIVATE[w]])] for w in PRIVATE}
    for plain in ("210 North Mill Street, Merton, WI 53056", "smith and sons", "Smith&Sons"):
        assert why(village, plain) == [("Barn", None)], plain
    assert found(village, q="414") == found(village, q="773") == []


def test_the_register_and_the_api_take_a_pasted_address_but_nothing_private(village, barn, client):
    client.force_login(village.clerk)

    def elsewhere(words):
        query = urlencode({"q": words})
        in_api = barn.number in client.get(f"/api/v1/cases?{query}").text
        return bool(context(None, f"/register/?{query}")["rows"]), in_api

    assert elsewhere("210 Mill Street, Merton, WI 53056") == (True, True)
    assert [words for words in (*PRIVATE, "kowalsky") if any(elsewhere(words))] == []


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("210 Mill St Merton WI 53056-1234", "210 mill st"),
        ("W282 N7098 Main St., North Lake, Wisconsin 53064, USA", "w282 n7098 main st"),
        ("N68W28320 County Road VV Sussex WI", "n68w28320 county road vv"),
        ("Ann Able, 9 5th Ave, Merton", "ann able 9 5th ave"),
        ("210 mill st kowalski", "210 mill st kowalski"),
        ("B and B Excavating", "bb excavating"),
        ("1-262-555-0142 ext. 4", "2625550142"),
        ("Check Valve Co", "check valve co"),
        ("and", "and"),
    ],
)
def test_what_is_typed_is_read_as_terms(db, typed, terms):
    assert terms_of(typed) == terms.split()


def test_a_near_spelling_is_tried_only_when_nothing_matches(village, barn):
    for words in ("Gus Kowalsky", "Cowalski", "kwoalski", "kowlaski", "kovalsky"):
        assert why(village, words) == [("Barn", ["Person: Gus Kowalski"])], words
    assert "These come close" in Visitor(village.clerk).open("/office/cases/?q=smyth")
    village.draft(title="Smyth shed")
    assert found(village, q="smyth") == ["Barn"]
    open_case(village, "Deck", "Al Smyth").parties.update(phone="555-0777")
    assert found(village, q="smyth") == found(village, q="262-555-0777") == ["Deck"]
    assert found(village, q="kaminski") == []


def test_a_drafts_number_says_that_it_is_not_filed_and_no_more(village):
    draft = village.draft(title="Secret barn")
    clerk, number = Visitor(village.clerk), draft.case.number
    assert f"{number} is not filed: it has not been signed" in clerk.open(f"/office/cases/?q={number.lower()}")
    draft.case.parties.update(role="representative")
    drafts.ask_owner_to_sign(draft, email="pat@mail.example", **village.by(village.owner))
    page = clerk.open(f"/office/cases/?q={number}")
    assert f"{number} is not filed: waiting for the owner to sign." in page
    assert "Secret" not in page and draft.case.get_absolute_url() not in page.links
    assert "not filed" not in clerk.open("/office/cases/?q=secret")
    assert "not filed" not in Visitor(None).open(f"/register/?q={number}")


def test_an_upgrade_rewrites_the_cards_of_an_earlier_release(village, barn):
    IndexCard.objects.update(words="", edition=0)
    assert found(village, q="555-0199") == []
    outdating.migrated()
    assert found(village, q="555-0199") == ["Barn"]
