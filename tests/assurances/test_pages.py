"""The estimate, the office's forms and the treasurer's statement, over HTTP."""

import csv
from datetime import date
from io import BytesIO

import pytest
from django.test import Client
from django.urls import reverse
from pypdf import PdfReader

from permits.services.assurances import estimates
from permits.treasurers_statement import statement
from tests.assurances import steps
from tests.assurances.steps import CREDIT, in_force, phase, standing
from tests.cases.steps import charge, waiting_for
from tests.corrections.support import correct
from tests.permits.steps import deemed, receive
from tests.search.steps import queries


@pytest.fixture
def desk(village, client):
    client.force_login(village.clerk)
    return client


def send(client, name, key, /, **typed):
    """Posts a form, and then its preview if there is one."""
    url = reverse(name, args=[key])
    response = client.post(url, typed)
    if response.status_code == 200 and "digest" in response.context:
        response = client.post(url, {**typed, "previewed": response.context["digest"]})
    assert response.status_code == 302, response.context["form"].errors


def item(row, description, quantity, price):
    return {f"description_{row}": description, f"quantity_{row}": quantity, f"unit_cents_{row}": price}


def pdf_text(response):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(response.getvalue())).pages).split())


def test_an_applicant_itemizes_the_estimate_during_review(village, client):
    case = village.file().case
    assert estimates.estimate_total(case) is None
    client.force_login(village.owner)
    rows = item(0, "Silt fence", "450.5", "3.25") | item(1, "", "", "") | item(2, "Pond", "", "$18,000")
    send(client, "enter_estimate", case.number, prepared_by="Edna Engineer", **rows)
    # 450.5 x 3.25 is 1,464.125, and a half cent rounds up.
    assert estimates.estimate_total(case) == 146413 + 1800000
    assert waiting_for(village.reviewer.email).filter(subject__contains="$19,464.13").exists()
    assert 'value="450.5"' in client.get(reverse("enter_estimate", args=[case.number])).text


def test_a_bad_row_is_named_and_more_rows_keep_what_was_typed(village, desk):
    case = village.file().case
    url, typed = reverse("enter_estimate", args=[case.number]), item(0, "Pond", "0", "lots") | item(1, "", "2", "5")
    assert set(desk.post(url, typed).context["form"].errors) >= {"quantity_0", "unit_cents_0", "description_1"}
    page = desk.post(url, {**typed, "more": ""})
    assert (page.context["form"].errors, page.context["form"].size) == ({}, 6)
    assert 'value="lots"' in page.text
    assert not case.cost_estimates.exists()


def test_one_phases_estimate_is_not_offered_for_the_next(village):
    application = village.file()
    steps.estimate(village, application.case)
    village.approve_permit(application)
    assert estimates.estimate_total(application.case) is None


def test_a_deemed_permit_keeps_its_estimate_until_its_terms_are_set(village):
    application = village.file()
    steps.estimate(village, application.case)
    deemed(village, application)
    assert estimates.estimate_total(application.case) == 1946413


def test_the_clerk_takes_an_assurance_through_every_form(village, desk):
    case = village.file().case
    a = phase(village, case, 2000000)
    bond = {"form": "bond", "provided_by": "Olive Owner", "issuer": "Sample Surety", "on": "3/1/2027"}
    shares = {f"share_{a.pk}": "20,000", "later": "30,000"}
    send(desk, "receive_shared_assurance", case.number, **bond, **shares, expires_on="6/1/2027")
    held, b = case.assurances.get(), phase(village, case, 2500000)
    send(desk, "allocate_assurance", held.pk, permit=b.number, cents="25,000")
    send(desk, "release_unused_assurance", held.pk, reason="No third phase.")
    send(desk, "increase_assurance", b.number, cents="1,000", estimate_cents="26,000", reason="More pipe.")
    send(desk, "add_to_assurance", held.pk, permit=b.number, cents="1,000", on="3/1/2027")
    send(desk, "renew_assurance", held.pk, expires_on="7/1/2027", on="3/1/2027")
    correct(village.clerk, "assurance", held, issuer="Sample Surety Co.", reference="B-1")
    send(desk, "assurance_payee", held.pk, payee="Hal Heir", reason="Assignment.")
    send(desk, "give_draw_notice", a.number, ground="default", reason="Seeding.", cents="900", draw_from="3/1/2027")
    send(desk, "clear_attorney_flag", case.attorney_flags.get().pk, attorney="Lee", advice="Draw.", on="3/1/2027")
    notice, draw = a.draw_notices.get(), {"assurance": held.pk, "cents": "500"}
    assert "needs an address" in desk.post(reverse("draw_assurance", args=[notice.pk]), draw).text
    send(desk, "draw_assurance", notice.pk, **draw, issuer_address="9 Bond St")
    assert case.letters.get(kind="assurance_demand").content["addressee"] == ["Sample Surety Co.", "9 Bond St"]
    send(desk, "answer_demand", case.demands.get().pk, cents="500", method="Check", on="3/1/2027")
    send(desk, "withdraw_draw_notice", notice.pk, reason="Done.")
    send(desk, "substitute_assurance", held.pk, **bond, expires_on="8/1/2027")
    assert [each.title for each in case.letters.filter(kind="issuer_release")] == [
        "Reduction of bond",
        "Release of bond B-1",
    ]
    send(desk, "receive_replacement", a.number, form="cash", provided_by="Bea Buyer", cents="100", on="3/1/2027")
    assert (standing(a), standing(b)) == ((1950000, 1950000, 0), (2600000, 2600000, 0))
    correct(village.clerk, "assurance-entry", case.assurances.last().entries.get(), mistake=True)
    village.go_to(date(2027, 8, 2))
    send(desk, "write_off_assurance", case.assurances.get(state="held").pk)
    assert [each.state for each in case.assurances.all()] == ["released", "lapsed", "void"]
    assert "Released to Hal Heir" in desk.get(reverse("assurances", args=[case.number])).text


def test_only_staff_see_the_flag_and_the_referral_lists_what_is_at_stake(village, desk):
    case = in_force(village, **CREDIT).case
    send(desk, "flag_for_attorney", case.number, kind="bankruptcy", note="Petition 27-100.")
    referral = pdf_text(desk.get(reverse("attorney_referral", args=[case.number])))
    assert all(words in referral for words in ("Petition 27-100.", "LC-7", "$10,000.00"))
    pages = ("/", case.get_absolute_url(), reverse("assurances", args=[case.number]))
    assert all("bankruptcy" in desk.get(page, follow=True).text for page in pages)
    desk.force_login(village.owner)
    seen = [desk.get(page, follow=True).text for page in pages]
    assert all(case.name in text and "ankruptcy" not in text for text in seen)


def test_more_assurances_and_notices_cost_the_tab_no_more_queries(village, standing_at_once):
    case, clients = village.file().case, {user: Client() for user in (village.clerk, village.owner)}
    url = reverse("assurances", args=[case.number])
    for user, client in clients.items():
        client.force_login(user)

    def add_phase():
        permit = phase(village, case, 1000000)
        receive(village, permit, 400000)
        receive(village, permit, 500000, **CREDIT)
        steps.draw(village, steps.notice(village, permit, 600000), 450000)
        steps.notice(village, permit, 100000)
        charge(village, case, 25000)
        return [queries(client, url) for client in clients.values()]

    with_one = add_phase()
    add_phase()
    assert add_phase() == with_one
    page = clients[village.clerk].get(url).text
    # Each phase: $10,000 required and $9,000 received, then $4,500 drawn of the $6,000 noticed.
    for words in ("Up to $1,500.00", 'Held">$4,500.00', "<strong>$1,000.00", "Demand letter"):
        assert page.count(words) == 3, words


def test_the_queue_shows_an_expiring_instrument_without_any_sweep(village, desk):
    in_force(village, **CREDIT)
    village.go_to(date(2027, 9, 23))
    assert "LC-7 from Sample Bank expires" in desk.get("/", follow=True).text


def test_a_homeowner_with_no_assurance_gets_no_tab(village, client):
    case = village.approve_permit(village.file()).case
    client.force_login(village.owner)
    assert reverse("assurances", args=[case.number]) not in client.get(case.get_absolute_url()).text


@pytest.fixture
def books(village):
    """$10,000 in cash and a $5,000 letter of credit on March 1; $2,000 drawn on April 1; $3,000 out on May 3."""
    cash = in_force(village, provided_by="=SUM(A1)")
    in_force(village, 500000, **CREDIT)
    village.go_to(date(2027, 4, 1))
    steps.draw(village, steps.notice(village, cash, 200000), 200000)
    village.go_to(date(2027, 5, 3))
    charge(village, cash.case, 25000)
    steps.release_part(village, cash, 300000)
    village.go_to(date(2027, 10, 4))


def test_the_statement_is_right_for_any_date_and_reconciles(books):
    days = [date(2027, 2, 28), date(2027, 3, 1), date(2027, 3, 31), date(2027, 4, 1), date(2027, 5, 3)]
    assert [statement(day).closing.cents for day in days] == [0, 1500000, 1500000, 1300000, 1000000]
    found = statement(date(2027, 10, 1), since=date(2027, 4, 1))
    assert (found.opening.cash, found.opening.other, found.expired_cents) == (1000000, 500000, 500000)
    assert [(each.label, each.cash) for each in found.movements if each.cents] == [
        ("Drawn", -200000),
        ("Withheld", -25000),
        ("Released", -275000),
    ]


def test_a_mistake_corrected_later_is_not_in_an_earlier_days_statement(village):
    permit = phase(village, village.file().case, 5000000)
    receive(village, permit, 5000000)
    village.go_to(date(2027, 4, 1))
    steps.reverse(village, permit.assurance_entries.get())
    receive(village, permit, 500000, on=date(2027, 3, 1))
    assert statement(date(2027, 3, 15)).closing.cents == 500000


def test_page_pdf_and_spreadsheet_agree_and_a_name_stays_text(books, desk):
    url, asked = reverse("assurances_held"), {"on": "4/15/2027"}
    assert "$13,000.00 held on April 15, 2027" in desk.get(url, asked).text
    assert "held $13,000.00 in financial assurances" in pdf_text(desk.get(url, {**asked, "as": "pdf"}))
    sheet = desk.get(url, {**asked, "as": "csv"}).getvalue().decode("utf-8-sig")
    assert [(row["provided_by"], row["held"]) for row in csv.DictReader(sheet.splitlines())] == [
        ("'=SUM(A1)", "8000.00"),
        ("Olive Owner", "5000.00"),
    ]


@pytest.mark.parametrize(
    ("asked", "problem"),
    [({"on": "soon"}, "not a date"), ({"on": "3/2/2027"}, "in the future"), ({"since": "3/2/2027"}, "or earlier")],
)
def test_a_bad_date_is_explained(desk, asked, problem):
    assert problem in desk.get(reverse("assurances_held"), {**asked, "as": "csv"}).text
