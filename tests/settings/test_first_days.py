"""What a new office's administrator is told, before anyone knows the portal."""

import pytest
from django.urls import reverse

from cases.models import Contact, FeeRate
from enforcement.letters.placard import placard as stop_work_placard
from permits.letters.construction import placard
from permits.services.permit import transfers
from tests.enforcement import steps
from tests.settings.test_another_town import EXAMPLETON
from tests.shared.visitor import Visitor

ONLY_HERE = "opens only on the computer that runs Stormdesk"
PAPER = {
    "title": "Shed",
    "tax_keys": "MRTT 0336.011",
    "owner_name": "Pete Paper",
    "owner_address": "1 Oak St",
    "description": "A shed.",
    "disturbed_sq_ft": "3,200",
}


@pytest.fixture
def administrator(village):
    return Visitor(village.administrator)


def test_the_front_page_says_how_to_start_until_the_office_is_set_up(village):
    assert "has not been set up" not in Visitor().open("/")
    village.configure(name="")
    assert "has not been set up" in Visitor().open("/")


def test_a_task_that_is_half_done_says_what_it_still_needs(village, administrator):
    village.configure(signer_name="")
    Contact.objects.filter(kind="authority").delete()
    page = administrator.open("/settings/")
    assert "Still needed: a signer." in page and "Still needed: a review authority." in page
    village.configure(address="")
    assert "Still needed: the mailing address and a signer." in administrator.open("/settings/")


def test_an_empty_fee_schedule_is_not_called_published(administrator):
    page = administrator.open("/settings/fees/")
    assert "Enter at least one fee" in page.send().problems
    page.save(small_permit_flat_cents="0")
    assert FeeRate.objects.get().flat_cents == 0


def test_the_mail_page_speaks_of_a_saved_password_only_if_there_is_one(village, administrator):
    assert "keep the saved one" not in administrator.open("/settings/mail/")
    village.configure(mail_password="hush")
    assert "keep the saved one" in administrator.open("/settings/mail/")


@pytest.mark.parametrize(
    ("address", "reachable"),
    [
        ("http://127.0.0.1:8000", False),
        ("http://localhost:8000", False),
        ("http://[::1]:8000", False),
        ("http://0.0.0.0:8000", False),
        ("https://localhost.example", True),
    ],
)
def test_no_landowner_is_sent_to_an_address_that_only_the_office_can_open(village, administrator, address, reachable):
    village.configure(public_url=address)
    assert (ONLY_HERE in administrator.open("/settings/")) is not reachable
    assert (ONLY_HERE in administrator.open("/settings/staff/invite/")) is not reachable
    clerk = Visitor(village.clerk)
    clerk.open("/office/paper/").save(**PAPER)
    tray = clerk.open("/office/to-print/")
    assert "Receipt" in tray and ("Follow your case online" in tray) is reachable


@pytest.mark.parametrize("address", ["", "http://127.0.0.1:8000"])
def test_nothing_printed_gives_such_an_address(village, address):
    village.configure(public_url=address)
    permit = village.approve_permit(village.file())
    violation = steps.violation_on(village, permit.case)
    steps.notice(village, violation)
    order = steps.stop_work(village, violation)

    letters = " ".join(letter.html for letter in permit.case.letters.all())
    assert "127.0.0.1" not in letters and "/appeal/" not in letters and "/violations/" not in letters
    assert "To appeal, bring or mail" in letters and "Tell this office, and send photos" in letters
    assert "Check whether" not in steps.pages_of(stop_work_placard(order))[0]
    assert [block["type"] for block in placard(permit).blocks] == ["banner", "facts", "text"]


def test_no_code_for_going_online_is_printed_for_such_an_address(village):
    village.configure(public_url="http://127.0.0.1:8000")
    case, sale = village.approve_permit(village.file()).case, {"cause": "Death", "on": village.now.date()}
    transfers.record_involuntary(case, owner={"name": "Hal Heir"}, **sale, **village.by(village.clerk))
    asked = Visitor(village.clerk).open(reverse("claim_code", args=[case.number])).send()
    assert "public web address" in asked.problems
    assert not case.letters.filter(kind="claim_code").exists()


def test_settings_say_whose_ordinance_is_in_force(administrator, settings):
    assert "own copy of chapter 195" in administrator.open("/settings/")
    settings.TOWN_PARAMETERS = EXAMPLETON
    assert f"chapter 42, from {EXAMPLETON}" in administrator.open("/settings/")
