"""A party sees the permit's own record, and the correspondence and money of their own time only."""

from datetime import date, timedelta
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.apps import apps
from django.urls import reverse

import cases.migrations
from cases import own_time
from cases.letters.layout import Recipient
from cases.letters.rewording import catalog
from cases.models import Handover, Mail
from cases.services import notes, parties
from cases.services.accounts import invitations
from cases.services.fees import account
from ordinance.review import Kind
from permits.services.assurances.replacing import receive_replacement
from permits.services.bmps import special_charges
from permits.services.permit import transfers
from reviews.services import drafts
from tests.bmps import steps as ponds
from tests.cases.steps import text_of
from tests.corrections.support import correct
from tests.permits.changes import SALE, apply_for, approve, secured_permit
from tests.shared.visitor import Visitor

SELLERS = ("My divorce is why", "divorce.pdf", "Seller's copies", "7731", "262-555-0101", "unsent.pdf", "4,321")


def with_the_sellers_affairs(village):
    permit = secured_permit(village, 20_000_00)
    case, seller, clerk = permit.case, village.by(village.owner), village.by(village.clerk)
    notes.send_message(
        case, text="My divorce is why I am selling.", documents=[village.upload("divorce.pdf")], **seller
    )
    account.charge(case, description="Seller's copies", cents=4321_00, confirmed=True, **clerk)
    account.record_payment(case, cents=4321_00, method="Check", reference="7731", payer="Olive Owner", **clerk)
    correct(village.clerk, "account-line", case.account.last(), mistake=True, reason="My divorce is why it was late.")
    account.record_payment(case, cents=4321_00, method="Check", reference="7731", payer="Olive Owner", **clerk)
    parties.update(case.owner, details={"phone": "262-555-0188"}, **seller)
    drafts.take_documents(case, [village.upload("unsent.pdf").pk], village.owner)
    return permit


def sell(village, permit, by_law=False):
    """Returns the buyer, online."""
    clerk = village.by(village.clerk)
    if by_law:
        transfers.record_involuntary(
            permit.case, owner=SALE["new_owner"], cause="Sale.", on=village.now.date(), **clerk
        )
    else:
        application = apply_for(village, permit, Kind.TRANSFER, **SALE)
        receive_replacement(permit, form="cash", cents=20_000_00, provided_by="Nina Newowner", **clerk)
        approve(village, application)
    buyer = village.user("Nina Newowner")
    invitations.accept(invitations.invite(permit.case.owner, **clerk), **village.by(buyer))
    village.now += timedelta(minutes=1)
    return Visitor(buyer)


def everything_read_by(visitor, permit):
    case = permit.case
    paths = [reverse(name, args=[case.number]) for name in ("case", "case_documents", "account", "assurances")]
    paths += [permit.get_absolute_url(), reverse("my_cases"), *(f"/api/v1/{each}" for each in ("cases", "deadlines"))]
    pages = [visitor.open(path) for path in paths]
    assert {page.status for page in pages} == {200}
    return " ".join(page.text or page.body.decode() for page in pages), {link for page in pages for link in page.links}


@pytest.mark.parametrize("by_law", [False, True])
def test_a_buyer_reads_the_permits_record_and_none_of_the_sellers_messages_or_money(village, by_law):
    permit = with_the_sellers_affairs(village)
    case = permit.case
    words, _ = everything_read_by(Visitor(village.owner), permit)
    assert all(each in words for each in SELLERS)
    buyer = sell(village, permit, by_law)

    words, links = everything_read_by(buyer, permit)
    assert [each for each in SELLERS if each in words] == [] and "Released to Olive" not in words
    opens = {each.kind for each in case.letters.all() if buyer.open(each).status == 200}
    assert {"permit", "permit_approval"} <= opens and not opens & {"payment_receipt", "assurance_statement"}
    assert buyer.open(reverse("letter_pdf", args=[case.letters.filter(kind="payment_receipt").last().pk])).status == 404
    files = {each.name: buyer.open(each).status for each in case.documents.all()}
    assert (files.pop("divorce.pdf"), files.pop("unsent.pdf"), set(files.values())) == (404, 404, {200})
    assert {buyer.open(link).status for link in links if link.startswith(("/letters/", "/documents/"))} == {200}
    assert "The office holds $20,000.00" in words
    words, _ = everything_read_by(Visitor(village.clerk), permit)
    assert all(each in words for each in SELLERS if each != "unsent.pdf")


def test_what_the_seller_left_unpaid_is_one_line_on_the_buyers_account_invoice_and_mail(village):
    permit = with_the_sellers_affairs(village)
    case, clerk = permit.case, village.by(village.clerk)
    account.charge(case, description="Seller's copies", cents=30_00, confirmed=True, **clerk)
    buyer = sell(village, permit, by_law=True)
    account.charge(case, description="Buyer's copies", cents=5_00, **village.by(village.clerk))
    notes.send_message(case, text="Welcome.", **village.by(village.clerk))
    invoice = account.send_invoice(case, **village.by(village.clerk))

    for words in (buyer.open(case, "account/").text, text_of(invoice), buyer.open(invoice).text):
        assert all(each in words for each in ("Brought forward", "$30.00", "Buyer's copies", "$35.00"))
        assert "Seller's copies" not in words
    assert "Welcome." in buyer.open(case)
    mail = " ".join(Mail.objects.filter(to="nina@sampleton.example").values_list("body", flat=True))
    assert "Buyer's copies" in mail and [each for each in SELLERS if each in mail] == []
    assert Visitor(village.owner).open(case).status == Visitor(village.owner).open(invoice).status == 404


def test_a_former_owner_does_not_see_a_later_owners_special_charge(village):
    pond = ponds.pond_in_service(village)
    case, builder = pond.case, Visitor(village.owner)
    own = special_charges.prepare(case, cents=111_00, what_for="Swept the road.", **village.by(village.clerk))
    ponds.sell(village, pond)
    village.post(ponds.require(village, pond).letter)
    village.go_to(date(2031, 5, 1))
    later = special_charges.prepare(
        case,
        cents=987_00,
        what_for="Dredged the pond.",
        copy_to=Recipient.at(ponds.BUYER.name, ponds.BUYER.address),
        **village.by(village.clerk),
    )

    def read():
        paths = [case.get_absolute_url(), reverse("case_practices", args=[case.number]), pond.get_absolute_url()]
        return " ".join(builder.open(each).body.decode() for each in (*paths, reverse("my_cases"), "/api/v1/deadlines"))

    assert own.number in read() and not any(each in read() for each in (later.number, "987", "Dredged", "bmp_notice"))
    village.post(later.statement)
    special_charges.record_outcome(later, outcome="canceled", note="Hardship.", **village.by(village.clerk))
    assert not any(each in read() for each in (later.number, "Hardship"))
    assert [builder.open(each).status for each in (own.statement, later.statement, case.letters.last())] == [
        200,
        404,
        404,
    ]
    assert not Mail.objects.filter(to=village.owner.email, body__contains=later.number)
    assert later.number in Visitor(village.clerk).open(reverse("case_practices", args=[case.number]))


def test_a_transfer_made_before_the_upgrade_keeps_the_sellers_affairs_too(village):
    permit = with_the_sellers_affairs(village)
    buyer = sell(village, permit)
    account.charge(permit.case, description="Buyer's copies", cents=5_00, **village.by(village.clerk))
    made = Handover.objects.values().get()
    Handover.objects.all().delete()
    assert "My divorce" in buyer.open(permit.case)

    [name] = (each.name for each in iter_modules(cases.migrations.__path__) if each.name.endswith("old_handovers"))
    import_module(f"cases.migrations.{name}").record_handovers(apps, None)

    assert {**Handover.objects.values().get(), "id": made["id"]} == made


def test_every_letter_named_as_part_of_the_record_exists():
    assert own_time.RECORD_LETTERS - set(catalog()) == set()


def test_a_buyer_does_not_inherit_what_the_seller_typed_and_never_sent(village):
    permit = secured_permit(village)
    amendment = apply_for(village, permit, Kind.AMENDMENT, change="More time.")
    drafts.save_step(amendment, "request", changes={"change": "My divorce."}, **village.by(village.owner))
    assert "My divorce." in Visitor(village.owner).open(amendment, "answer/")
    page = sell(village, permit).open(amendment, "answer/")
    assert page.status == 200 and "My divorce." not in page
