from datetime import date

import pytest

from accounts.refusals import NeedsConfirmation
from cases.access import can_open_letter
from cases.models import Mail, Party
from office import background
from office.bmps import own_case
from office.letters import deliveries
from permits.models.bmps import UpkeepNotice
from permits.services.bmps import inventory, special_charges, upkeep
from permits.services.bmps.inventory import Maintainer, months_after
from reviews.assessment import assess
from reviews.services import drafts
from tests.bmps import steps
from tests.bmps.steps import BUYER, POND, addressees, mail_the_tray, require, sell
from tests.cases.steps import refused, text_of
from tests.village import fresh


@pytest.fixture
def pond(village):
    return steps.pond_in_service(village)


@pytest.fixture
def old_pond(village):
    details = {**POND, "tax_keys": ["MRTT 0001.001", "MRTT 0001.002"]}
    return own_case.add_older(details, maintainer=BUYER, since=date(1999, 6, 1), **village.by(village.clerk))


def inspect(village, pond, **details):
    return upkeep.inspect(pond, **{"passed": True, "found": "Sound.", **details}, **village.by(village.inspector))


def work(village, pond, notice, cents=250001):
    return upkeep.record_work(pond, work="Cleared it.", cents=cents, notice=notice, **village.by(village.inspector))


def test_three_years_on_a_failed_inspection_goes_to_todays_owner_and_the_permit_stays_closed(village, pond):
    village.go_to(date(2029, 6, 4))
    sell(village, pond, on=date(2029, 5, 15))
    village.go_to(date(2030, 3, 1))
    mails = Mail.objects.count()

    notice = inspect(
        village, pond, passed=False, found="The outlet is blocked.", repairs="Clear it.", due_on=date(2030, 4, 1)
    )

    assert [each.address for each in notice.letter.deliveries.all()] == [[BUYER.name, *BUYER.address.splitlines()]]
    for expected in ("The outlet is blocked.", "Clear it.", "April 1, 2030", "Document 4700001"):
        assert expected in text_of(notice.letter)
    assert (fresh(pond.permit).state, fresh(pond.permit).ended_on) == ("terminated", date(2027, 3, 1))
    assert Mail.objects.count() == mails and not can_open_letter(village.owner, notice.letter)
    with refused("Someone else is responsible"):
        upkeep.answer(notice, work_done=True, **village.by(village.owner))


def test_a_sale_learned_of_late_does_not_displace_a_later_owner(village, old_pond):
    sell(village, old_pond, Maintainer("New Owner", "1 New St"), on=date(2020, 1, 1))
    sell(village, old_pond, Maintainer("Middle Owner", "2 Old St"), on=date(2010, 1, 1))
    assert old_pond.responsible.name == "New Owner"
    assert addressees(old_pond.case.letters.all()) == ["New Owner"]
    with refused("before June 1, 1999", field="on"):
        sell(village, old_pond, on=date(1998, 1, 1))


def test_inspections_recur_from_the_latest_one_and_staff_are_told_once(village, old_pond):
    inspect(village, old_pond)
    inspect(village, old_pond, on=date(2026, 5, 1))
    assert fresh(old_pond).next_inspection_on == date(2028, 3, 1)

    for day in (date(2028, 2, 29), date(2028, 3, 1), date(2028, 3, 2)):
        village.go_to(day)
        assert background.sweep(village.now) == 0

    told = Mail.objects.get(subject__startswith="Inspection due")
    assert (told.to, told.queued_at.date()) == (village.inspector.email, date(2028, 3, 1))


def test_a_short_month_ends_the_interval_early():
    assert months_after(date(2027, 8, 31), 6) == date(2028, 2, 29)


def test_the_holder_maintains_a_practice_until_termination(village):
    with refused("195-12D"):
        inspect(village, steps.add_pond(village, steps.permitted(village).case))


def test_a_failed_inspection_must_say_what_to_do_and_by_when(village, old_pond):
    with refused("Say what work", field="repairs"):
        inspect(village, old_pond, passed=False, due_on=date(2027, 4, 1))
    with refused("reasonable time", field="due_on"):
        inspect(village, old_pond, passed=False, needs_report=True, due_on=date(2027, 3, 1))
    assert not old_pond.history.exists()


def test_a_required_report_comes_first_and_then_the_work(village, pond):
    notice, owner = require(village, pond, needs_report=True), village.by(village.owner)
    with refused("professional's report", field="inspector"):
        upkeep.answer(notice, work_done=True, **owner)
    upkeep.answer(notice, inspector="Edna Engineer", documents=[village.upload()], **owner)
    assert fresh(notice).state == "waiting"
    upkeep.answer(notice, work_done=True, **owner)
    upkeep.close(notice, accepted=True, **village.by(village.inspector))

    assert [entry.kind for entry in pond.history.all()] == ["notice", "report", "repaired", "accepted"]
    with refused("closed"):
        upkeep.answer(notice, work_done=True, **owner)


def test_the_village_acts_only_after_a_notice_is_sent_and_has_run_out(village, old_pond):
    notice = require(village, old_pond)
    with refused("had not been sent"):
        work(village, old_pond, notice)
    mail_the_tray(village)
    village.go_to(date(2027, 3, 31))
    with refused("until the end of March 31"):
        work(village, old_pond, notice)
    village.go_to(date(2027, 4, 1))
    for _ in range(2):
        background.sweep(village.now)
    assert Mail.objects.filter(subject__startswith="Notice not answered", to=village.clerk.email).count() == 1

    work(village, old_pond, notice)
    assert fresh(notice).state == "done_by_village"


def test_work_that_is_not_accepted_lets_the_village_act(village, pond):
    notice = require(village, pond)
    upkeep.answer(notice, work_done=True, **village.by(village.owner))
    with refused("Accept or refuse"):
        work(village, pond, notice)
    upkeep.send_again(notice, due_on=date(2027, 4, 15), refused="Still blocked.", **village.by(village.inspector))
    assert "Still blocked." in text_of(fresh(notice).letter)
    assert work(village, pond, notice).is_chargeable


def test_the_cost_is_charged_once_to_the_land_that_answers_for_the_pond(village, old_pond):
    notice, clerk = require(village, old_pond), lambda: village.by(village.clerk)
    mail_the_tray(village)
    village.go_to(date(2027, 4, 5))
    done = work(village, old_pond, notice)
    with pytest.raises(NeedsConfirmation, match="No recorded agreement"):
        upkeep.charge_for(done, **clerk())

    charge = upkeep.charge_for(done, confirmed=True, **clerk())

    assert fresh(charge).shares == [["MRTT 0001.001", 125001], ["MRTT 0001.002", 125000]]
    assert "195-12B(9)" in text_of(charge.statement)
    for unchargeable in (done, work(village, old_pond, None, 4100)):
        with refused("only once"):
            upkeep.charge_for(unchargeable, confirmed=True, **clerk())
    special_charges.record_outcome(charge, outcome="canceled", note="Wrong lots.", **clerk())
    assert upkeep.charge_for(done, tax_keys=["MRTT 0001.001"], confirmed=True, **clerk()).cents == 250001


def test_a_notice_withdrawn_before_it_is_mailed_never_goes(village, old_pond):
    notice = require(village, old_pond)
    with refused("still open"):
        inventory.remove(old_pond, reason="Filled.", **village.by(village.clerk))
    upkeep.close(notice, accepted=False, note="Wrong pond.", **village.by(village.inspector))
    assert [letter.canceled for letter in old_pond.case.letters.all()] == [True]


def test_dredging_an_older_pond_needs_a_permit_that_starts_from_its_record(village, old_pond):
    assert not old_pond.case.permits.exists()
    draft = own_case.start_repair(old_pond, role=Party.Role.OWNER, **village.by(village.owner))
    found = assess(draft, drafts.working_answers(drafts.working_copy(draft, village.owner)))

    assert (found.answers.tax_keys, found.answers.bmp_maintenance) == (old_pond.tax_keys, True)
    assert (found.answers.owner.organization, draft.case.title) == (BUYER.name, f"Maintenance of {old_pond.name}")
    assert "Outlot Ct" not in str(found.answers.stored())
    assert draft.case.practices_repaired.get() == old_pond


def test_a_notice_sent_again_to_a_new_owner_keeps_the_findings_and_never_shortens_the_deadline(village, pond):
    inspector, due_on = village.by(village.inspector), date(2027, 6, 1)
    notice = upkeep.inspect(
        pond, passed=False, found="Muskrat holes.", repairs="Fill them.", due_on=due_on, **inspector
    )
    village.go_to(date(2027, 3, 10))
    sell(village, pond)
    with refused("already allows until June 1, 2027", field="due_on"):
        upkeep.send_again(notice, due_on=date(2027, 4, 9), **inspector)
    upkeep.send_again(notice, due_on=due_on, **inspector)
    letter = fresh(notice).letter
    assert addressees([letter]) == [BUYER.name]
    assert "WHAT WE FOUND ON MARCH 1, 2027\n\nMuskrat holes." in text_of(letter)


def test_the_owners_time_is_not_eaten_by_the_days_that_the_notice_waited(village, old_pond):
    notice = require(village, old_pond)  # 30 days.
    village.go_to(date(2027, 4, 5))
    assert not UpkeepNotice.objects.overdue(village.now.date())
    deliveries.print_run([notice.letter.addressed], both_sides=False, **village.by(village.clerk))
    assert "tell us by May 5, 2027" in text_of(village.post(notice.letter))
    assert fresh(notice).due_on == date(2027, 5, 5)


def test_a_waiting_notice_is_not_sent_to_someone_who_has_sold(village, old_pond):
    notice = require(village, old_pond)
    sell(village, old_pond, Maintainer("Nina Newowner", "9 New St"))
    assert fresh(notice.letter).canceled
