from datetime import date

import pytest

from ordinance.review import Kind
from permits.models import Permit
from permits.services.permit import issuance
from permits.terms import Terms
from reviews.models import Application
from tests.cases.steps import pay, text_of
from tests.permits.changes import SALE, apply_for, secured_permit, set_fee
from tests.permits.steps import receive
from tests.shared.visitor import Visitor
from tests.village import fresh


@pytest.fixture
def permit(village):
    return secured_permit(village)


def latest():
    return Application.objects.latest("pk")


def test_a_holder_asks_for_time_corrects_the_request_and_gets_it(village, permit):
    owner, reviewer = Visitor(village.owner), Visitor(village.reviewer)
    form = owner.open(permit, "apply/amendment/")
    assert "Ask by December 17, 2027" in form
    assert "aims to answer by March 15, 2027" in form.save(
        requested_expiry="6/30/28", change="Wet fall.", signer="Olive Owner"
    )

    owner.open(latest(), "steps/change/").save(requested_expiry="July 31, 2028")
    owner.open(latest(), "answer/").save()
    assert "Review the permit amendment application" in reviewer.open("/")
    reviewer.open(latest(), "approve/").send_letter(conditions="Mulch by November 1.")

    assert (fresh(permit).expires_on, fresh(permit).special_conditions) == (date(2028, 7, 31), ["Mulch by November 1."])
    assert "Version 1" in owner.open(permit) and "Version 2" in owner.open(permit)


@pytest.mark.parametrize("kind", [Kind.AMENDMENT, Kind.TRANSFER])
def test_a_holder_is_told_that_approval_waits_for_the_fee(village, permit, kind):
    set_fee(village, kind, 75_00)
    application, owner = apply_for(village, permit, kind, **SALE), Visitor(village.owner)
    assert "Pay $75.00." in owner.open(application) and "cannot be approved until it is paid" in owner.open(application)
    pay(village, permit.case, 75_00)
    assert "cannot be approved until" not in owner.open(application)


def test_after_expiry_the_form_and_the_renewed_permit_tell_the_dates_truly(village, permit):
    village.go_to(date(2028, 1, 3))
    page = Visitor(village.owner).open(permit, "apply/amendment/")
    assert "The permit ran through December 31, 2027. A request received after December 17, 2027 is marked late" in page
    page.save(requested_expiry="6/30/28", change="Wet fall.", signer="Olive Owner")
    Visitor(village.reviewer).open(latest(), "approve/").send_letter()

    text = text_of(permit.versions.get(number=2).letter)
    assert "In force from: March 1, 2027" in text and "from today" not in text


def test_a_refused_request_comes_back_filled_in(village, permit):
    owner = Visitor(village.owner)
    owner.open(permit, "apply/partial-release/").save(release_cents="$9,000", change="Pond dug.", signer="Olive Owner")
    Visitor(village.reviewer).open(latest(), "disapprove/").send_letter(reasons="The outlet is missing.")

    again = owner.open(latest(), "refile/")
    assert (again.value("release_cents"), again.value("change")) == ("9,000.00", "Pond dug.")


def test_a_seller_is_told_that_the_buyer_must_secure_any_phase_that_is_secured(village):
    first, warning = village.approve_permit(village.file()), "must give their own financial assurance"
    assert warning not in Visitor(village.owner).open(first, "apply/transfer/")

    terms = Terms(expires_on=first.expires_on, assurance_cents=2000_00, estimate_cents=2000_00, phase="B")
    pond = issuance.add_phase(
        first, terms=terms, work="Pond.", has_stormwater_plan=True, **village.by(village.reviewer)
    )
    receive(village, pond, 2000_00)

    assert warning in Visitor(village.owner).open(first, "apply/transfer/")


def test_a_clerk_records_a_plan_change_from_paper_and_the_stamped_set_follows_it(village, permit):
    village.go_to(date(2027, 4, 7))
    old, new = permit.plans.get(), village.upload("revised.pdf", by=village.clerk)
    form = Visitor(village.clerk).open(permit, "apply/plan-change/")
    sent = {**form.filled(received_on="4/5/2027", change="Move the pad."), "documents_revised_plans": [new.pk]}
    form.visitor.client.post(form.url, sent)
    assert latest().received_on == date(2027, 4, 5)

    Visitor(village.reviewer).open(latest(), "approve/").send_letter(superseded=[str(old.pk)])

    stamped = Visitor(village.owner).open(permit, "plans.zip").body
    assert b"revised.pdf" in stamped and old.name.encode() not in stamped


def test_staff_amend_add_a_phase_and_record_a_foreclosure(village, permit):
    reviewer, clerk = Visitor(village.reviewer), Visitor(village.clerk)
    warned = reviewer.open(permit, "amend/").send(reason="Late season.", expires_on="11/1/2027")
    assert "ends it sooner" in warned
    warned.send_letter(confirmed=True)
    page = reviewer.open(permit, "add-phase/").save(phase="Phase B", work="The barn.", expires_on="9/1/2028")
    clerk.open(permit, "involuntary-transfer/").save(name="Sample Bank", address="1 Vault St", cause="Foreclosure")

    assert fresh(permit).expires_on == date(2027, 11, 1)
    assert page.path == Permit.objects.get(phase="Phase B").get_absolute_url()
    assert "Sample Bank" in clerk.open(permit.case) and "(Phase B)" in clerk.open(permit.case)
    assert Visitor(village.owner).open(permit.case).status == 404


LOT = {"lot_position": "riparian", "lot_sq_ft": "40,000", "surface_0_name": "House", "surface_0_sq_ft": "50 x 100"}


def test_the_calculator_exists_only_where_the_office_administers_shoreland(village):
    assert Visitor().open("/shoreland/").status == 404


def test_the_calculator_shows_the_share_what_is_left_and_the_state_rule(village):
    village.configure(administers_shoreland=True)
    page = Visitor().open("/shoreland/").send(**LOT, surface_1_sq_ft="2,000", surface_1_counts="beyond")

    # 15% of 40,000 is 6,000 and 30% is 12,000.
    for words in ("12.5% of the lot", "1,000 sq ft is left without", "7,000 sq ft with one", "17.5%"):
        assert words in page


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"surface_0_sq_ft": ""}, "Enter the area of “House”"),
        ({"lot_sq_ft": "0"}, "above zero"),
        ({"lot_sq_ft": "1"}, "add up to more than the lot"),
    ],
)
def test_the_calculator_names_what_is_wrong(village, typed, problem):
    village.configure(administers_shoreland=True)
    assert problem in Visitor().open("/shoreland/").send(**{**LOT, **typed}).problems


def test_a_clerk_keys_in_a_shoreland_application(village):
    village.configure(administers_shoreland=True)
    site = {"title": "Patio", "tax_keys": "MRTT 0336.011", "owner_name": "Lee Lake", "owner_address": "1 Shore Dr"}
    page = Visitor(village.clerk).open("/office/paper/").save(kind="shoreland", description="Patio.", **site, **LOT)
    assert "12.5% of the lot" in page


def ask(client, **question):
    return client.post("/api/v1/shoreland", question, content_type="application/json")


def test_the_api_gives_the_same_answer(village, client):
    answer = ask(client, lot_sq_ft=40000, riparian=True, impervious_sq_ft=5000, impervious_beyond_sq_ft=2000).json()
    assert (answer["percent"], answer["outcome"], answer["reasons"][0]["section"]) == (12.5, "allowed", "316-36")


@pytest.mark.parametrize(
    ("question", "field"),
    [
        ({}, "lot_sq_ft"),
        ({"lot_sq_ft": 0}, "lot_sq_ft"),
        ({"lot_sq_ft": 100, "impervious_sq_ft": -1}, "impervious_sq_ft"),
        ({"lot_sq_ft": 100, "impervious_sq_ft": 5, "treated_sq_ft": 6}, "treated_sq_ft"),
        ({"lot_sq_ft": 100, "acres": 1}, "acres"),
    ],
)
def test_the_api_names_the_bad_field(village, client, question, field):
    response = ask(client, **question)
    assert (response.status_code, response.json()["detail"][0]["loc"][-1]) == (422, field)
