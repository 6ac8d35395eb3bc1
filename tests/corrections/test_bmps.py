"""Correcting recordings, practices, their upkeep and special charges."""

from datetime import date
from decimal import Decimal
from functools import partial

import pytest

from accounts.refusals import NeedsConfirmation
from office.standing.parts import bmps
from permits.services.bmps import inventory, recordings, special_charges, upkeep
from tests.bmps import steps
from tests.bmps.steps import BUYER, mail_the_tray, require, sell
from tests.cases.steps import refused, text_of
from tests.corrections.reading import last_correction, on_timeline
from tests.corrections.support import correct, correction_page
from tests.shared.visitor import Visitor
from tests.standing.support import tasks
from tests.village import fresh


@pytest.fixture
def pond(village):
    return steps.pond_in_service(village)


def worked_on(village, pond):
    notice = require(village, pond)
    village.go_to(date(2027, 4, 5))
    return upkeep.record_work(pond, work="Dredged.", cents=95000, notice=notice, **village.by(village.inspector))


def test_a_recording_is_corrected_or_struck_and_its_old_page_leads_there(village):
    permit = steps.permitted(village)
    steps.add_pond(village, permit.case)
    agreement = steps.recorded(village, permit.case)
    with refused("already on file"):
        steps.record(village, agreement, by=village.clerk)
    page = Visitor(village.clerk).open(f"/agreements/{agreement.pk}/recorded/")
    page = page.send(recorded_on="2/1/2027", reason="A slip.")
    assert "earlier recording does not count" in page
    page.preview(recorded_on="3/1/2027", document_number="4700010").save()
    assert "was 4700001, now 4700010" in on_timeline(permit.case)
    correct(village.clerk, "recording", agreement.recording, mistake=True)
    assert tasks(village, permit, bmps.RECORD_AGREEMENT) and not permit.findings.exists()


def test_a_recording_that_a_termination_rests_on_cannot_be_struck(village, pond):
    page = correction_page(village.clerk, "recording", pond.agreement.recording, mistake=True)
    assert "Correct the termination first" in page.send(reason="A slip.")


def test_whoever_has_a_notice_hears_that_it_named_the_wrong_place(village, pond):
    require(village, pond)
    Visitor(village.clerk).open(pond, "change/").preview(location="Outlot 2", reason="A slip.").save()
    assert "Location | Outlot 1 | Outlot 2" in last_correction(pond.case)
    assert fresh(pond).agreement == pond.agreement


def test_a_practice_struck_by_mistake_goes_back_into_service(village, pond):
    correct(village.clerk, "practice", pond, mistake=True)
    assert not tasks(village, pond, bmps.INSPECT)
    correct(village.clerk, "practice-removal", pond)
    assert fresh(pond).in_service and tasks(village, pond, bmps.INSPECT)


def test_a_letter_to_a_mistyped_address_is_written_again(village, pond):
    sell(village, pond)
    correct(village.clerk, "responsible", buyer := fresh(pond).responsible, address="19 Outlot Ct")
    (waiting,) = pond.case.letters.waiting().filter(kind="upkeep_handed_over")
    assert waiting.addressed.address == [BUYER.name, "19 Outlot Ct"]
    mail_the_tray(village)
    correct(village.clerk, "responsible", buyer, mistake=True)
    assert fresh(pond).responsible.party == pond.case.owner and "is not responsible" in last_correction(pond.case)


def test_an_inspection_of_the_wrong_pond_is_struck_with_its_notice(village, pond):
    village.go_to(date(2027, 6, 1))
    found = {"found": "Weeds.", "repairs": "Mow.", "due_on": date(2027, 7, 1)}
    notice = upkeep.inspect(pond, passed=False, **found, **village.by(village.inspector))
    correct(village.inspector, "upkeep", failed := notice.entries.get(kind="failed"), happened_on="5/20/2027")
    assert fresh(pond).next_inspection_on == date(2028, 5, 20)
    correct(village.inspector, "upkeep-notice", notice, due_on="6/21/2027")
    assert "Due | July 1, 2027 | June 21, 2027" in last_correction(pond.case)
    correct(village.inspector, "upkeep", failed, mistake=True)
    assert (fresh(notice).state, fresh(pond).next_inspection_on) == ("withdrawn", date(2027, 6, 1))


def test_a_notice_accepted_or_answered_by_mistake_is_open_again(village, pond):
    notice = require(village, pond)
    upkeep.answer(notice, work_done=True, **village.by(village.owner))
    upkeep.close(notice, accepted=True, **village.by(village.inspector))
    correct(village.inspector, "upkeep", notice.entries.get(kind="accepted"), mistake=True)
    assert fresh(notice).state == "answered" and "open again" in last_correction(pond.case)
    correct(village.inspector, "upkeep", notice.entries.get(kind="repaired"), mistake=True)
    assert fresh(notice).state == "waiting"


def test_the_owners_time_follows_the_corrected_day_that_the_notice_left(village, pond):
    sell(village, pond)
    notice = require(village, pond)
    village.go_to(date(2027, 3, 15))
    correct(village.clerk, "sending", village.post(notice.letter).addressed, sent_on="3/5/2027")
    assert fresh(notice).due_on == date(2027, 4, 4)


def test_work_by_the_village_is_corrected_until_it_is_charged(village, pond):
    work = worked_on(village, pond)
    correct(village.inspector, "upkeep", work.entry, cents="590")
    charge = upkeep.charge_for(work, **village.by(village.clerk))
    assert charge.cents == 59000
    assert "has been charged" in correction_page(village.inspector, "upkeep", work.entry).send(cents="1", reason="No.")
    correct(village.clerk, "special-charge", charge, mistake=True)
    correct(village.inspector, "upkeep", work.entry, mistake=True)
    assert fresh(work.entry.notice).state == "waiting"


def test_a_corrected_special_charge_is_shared_again_and_the_treasurer_is_told(village, pond):
    charge = upkeep.charge_for(work := worked_on(village, pond), **village.by(village.clerk))
    correct(village.clerk, "special-charge", charge, cents="590")
    assert "$590.00" in text_of(fresh(charge.statement)) and fresh(work).cents == 59000
    mail_the_tray(village)
    page = correction_page(village.clerk, "special-charge", charge).send(
        tax_keys="MRTT 0336.011\nMRTT 0336.012", reason="Split."
    )
    assert "not on this case: MRTT 0336.012" in page
    page.preview(confirmed="on").save()
    assert fresh(charge).shares == [["MRTT 0336.011", 29500], ["MRTT 0336.012", 29500]]
    assert "Clerk or Treasurer" in steps.addressees([pond.case.letters.last()])


def test_a_charge_marked_paid_by_mistake_is_owed_again_and_has_its_statement(village, pond):
    charge = upkeep.charge_for(worked_on(village, pond), **village.by(village.clerk))
    special_charges.record_outcome(charge, outcome="paid", **village.by(village.clerk))
    correct(village.clerk, "special-charge-outcome", charge.last_step, note="Check 12")
    correct(village.clerk, "special-charge-outcome", charge.last_step, mistake=True)
    assert tasks(village, pond, bmps.COLLECT) and fresh(charge).statement.is_waiting


def test_unlikely_entries_about_a_practice_are_asked_about_once(village, pond):
    inspector, clerk = village.by(village.inspector), village.by(village.clerk)
    upkeep.inspect(pond, passed=True, found="Fine.", **inspector)
    twin = {**steps.POND, "drainage_sq_ft": Decimal(10), "access_ft": Decimal(400)}
    easement = {"description": "Access", "document_number": "4700001", "recorded_on": date(2027, 3, 1)}
    slips = {
        "already listed.*acres.*width": partial(inventory.add, pond.case, twin, **clerk),
        "same inspection": partial(upkeep.inspect, pond, passed=True, found="Fine.", **inspector),
        "only 1 day": partial(upkeep.require, pond, needs_report=True, due_on=date(2027, 3, 2), **inspector),
        "large sum": partial(upkeep.record_work, pond, work="Mowed.", cents=95_000_00, **inspector),
        "its own number": partial(
            recordings.record_related, pond.agreement, **easement, documents=[village.upload(by=village.clerk)], **clerk
        ),
    }
    for question, slip in slips.items():
        with pytest.raises(NeedsConfirmation, match=question):
            slip()
        slip(confirmed=True)
    with refused("120 months away", field="next_on"):
        inventory.set_schedule(pond, months=12, next_on=date(2072, 3, 1), **inspector)


def test_a_case_lists_all_of_these_for_correcting(village, pond):
    upkeep.charge_for(worked_on(village, pond), **village.by(village.clerk))
    page = Visitor(village.clerk).open(pond.case, "correct/")
    slugs = {link.split("/")[2] for link in page.links if link.startswith("/correct/")}
    assert slugs >= {"finding", "termination", "recording", "practice", "responsible", "upkeep", "special-charge"}
