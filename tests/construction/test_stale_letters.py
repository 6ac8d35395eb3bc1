from datetime import date
from decimal import Decimal

from office.letters import deliveries
from office.letters.deliveries import tray
from permits.services.construction import log, repairs, stabilization
from tests.cases.steps import text_of
from tests.construction.steps import FENCE_DOWN, at, days, go, inspect, site, working
from tests.village import fresh


def test_unsent_leave_to_take_out_the_silt_fence_is_taken_back_when_the_cover_fails(village, permit):
    village.configure(mail_tested=False)
    inspector = village.by(village.inspector)
    stabilization.find_stabilized(permit, cover_percent=Decimal(70), approve_removal=False, **inspector)
    stabilization.approve_removal(permit, **inspector)

    stabilization.resume_work(permit, reason="Washed out.", **inspector)

    assert {each.letter.kind for each in tray(village.clerk)} == {"not_stabilized"}


def test_the_time_for_a_repair_is_not_eaten_by_the_days_that_the_report_waited(village, permit):
    village.configure(mail_tested=False)
    visit = inspect(village, permit, FENCE_DOWN, by_village=True)
    go(village, 8)
    assert not site(village, permit).open_repairs[0].is_overdue(village.now)
    deliveries.print_run([visit.report.addressed], both_sides=False, **village.by(village.clerk))
    assert "by March 9, 2027 at 10:00 a.m." in text_of(fresh(visit.report))
    go(village, 10)
    inspect(village, permit)  # A change to the case does not spoil the printout.
    village.post(visit.report, on=date(2027, 3, 8))
    assert visit.repairs.get().due_at == at(9)
    assert visit.repairs.get().is_overdue(village.now)


def test_a_report_that_was_struck_before_it_went_is_taken_out_and_not_withdrawn(village, permit):
    village.configure(mail_tested=False)
    visit = inspect(village, permit, FENCE_DOWN, by_village=True)
    log.strike(visit, reason="Wrong site.", **village.by(village.inspector))
    assert not tray(village.clerk)


def test_letters_about_a_repair_or_a_duty_do_not_go_once_it_is_done(village, permit):
    village.configure(mail_tested=False)
    inspector, owner = village.by(village.inspector), village.by(village.owner)
    repair = inspect(village, permit, FENCE_DOWN).repairs.get()
    duty = stabilization.start_duty(permit, "channels", **owner)
    repairs.extend(repair, through=date(2027, 3, 9), reason="Flooded.", **inspector)
    for day in (20, 25):
        stabilization.date_duty(duty, due_on=date(2027, 3, day), reason="Frost.", **inspector)
    assert {each.letter.title[-14:] for each in tray(village.clerk)} == {"e for a repair", "March 25, 2027"}
    repairs.complete(repair, note="Staked.", **owner)
    stabilization.finish_duty(duty, note="Sodded.", **owner)
    assert not tray(village.clerk)


def test_a_required_log_is_owed_from_the_day_that_its_letter_leaves(village):
    permit = working(village, sq_ft=5000)
    village.configure(mail_tested=False)
    letter = log.require_log(permit.case, reason="It has a rain garden.", **village.by(village.reviewer))
    go(village, 8)
    village.post(letter)
    assert days(site(village, permit).due) == [15]
