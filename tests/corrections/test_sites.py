"""Correcting a site under construction, through the page and its preview."""

from datetime import date
from decimal import Decimal
from functools import partial

import pytest

from accounts.refusals import NeedsConfirmation, Refused
from permits.models.construction import Rainfall, Work
from permits.services.construction import log, notices, repairs, stabilization
from tests.cases.steps import text_of
from tests.construction.steps import FENCE_DOWN, at, days, go, inspect, permitted, rain, site, start, told, working
from tests.corrections.reading import last_correction, on_timeline
from tests.corrections.support import correct, correction_page
from tests.shared.visitor import Visitor
from tests.village import fresh


@pytest.fixture
def permit(village):
    return working(village)


def test_a_corrected_start_moves_the_inspections_and_keeps_the_old_date(village, permit):
    go(village, 12)
    with pytest.raises(Refused, match="Only a correction"):
        start(village, permit, 8, by=village.inspector)
    page = Visitor(village.inspector).open(permit, "site/start/")
    assert "stay on record" in page
    page.preview(start_on="3/8/2027", reason="The crew came late.").save()
    assert (site(village, permit).missed, days(site(village, permit).due)) == ([], [15])
    assert "was March 3, 2027, now March 8, 2027\nWhy: The crew came late." in on_timeline(permit.case)


def test_a_corrected_day_of_notice_decides_whether_it_was_late(village, permit):
    correct(village.clerk, "start", permit.stretches.get(), notified_on="3/2/2027")
    assert permit.stretches.get().lacks_notice  # Told Tuesday, start Thursday.
    correct(village.clerk, "start", permit.stretches.get(), mistake=True)
    assert not Work.objects.exists()


def test_a_finding_of_stabilization_made_by_mistake_excuses_nothing(village, permit):
    stabilization.find_stabilized(permit, cover_percent=Decimal(80), **village.by(village.inspector))
    go(village, 12)
    correct(village.inspector, "stabilized", permit.stretches.get(), stabilized_on="3/4/2027")
    assert "Found stabilized | March 3, 2027 | March 4, 2027" in last_correction(permit.case)
    correct(village.inspector, "stabilized", permit.stretches.get(), mistake=True)
    assert days(site(village, permit).missed) == [10] and not permit.site_duties.exists()
    assert "Keep the temporary practices in place" in last_correction(permit.case)


def test_a_site_reopened_by_mistake_was_stabilized_all_along(village, permit):
    inspector = village.by(village.inspector)
    stabilization.find_stabilized(permit, cover_percent=Decimal(80), **inspector)
    stabilization.resume_work(permit, reason="Washed out.", **inspector)
    go(village, 20)
    correct(village.inspector, "resumed", permit.stretches.last(), reason="Wrong site.")
    assert site(village, permit).missed == [] and permit.site_duties.get().done_on is None


def test_a_log_required_by_mistake_is_not_owed(village):
    permit = working(village, sq_ft=5000)
    log.require_log(permit.case, reason="A slip.", **village.by(village.inspector))
    go(village, 20)
    correct(village.inspector, "required-log", permit.stretches.get())
    assert site(village, permit).missed == [] and "Entered by mistake" in last_correction(permit.case)


def test_a_corrected_inspection_moves_its_repair_and_only_staff_may_do_it(village, permit):
    go(village, 9)
    entry = inspect(village, permit, FENCE_DOWN)
    assert correction_page(village.owner, "inspection", entry).status == 403
    assert "installs this site" in correction_page(village.inspector, "inspection", entry).send(
        inspector="Gus Grader", reason="Slip."
    )
    correct(village.inspector, "inspection", entry, day="3/8/2027")
    assert (entry.repairs.get().due_at, days(site(village, permit).due)) == (at(9), [15])


def test_a_waiting_report_is_remade_and_a_sent_one_is_corrected(village, permit):
    village.configure(mail_tested=False)
    visit = inspect(village, permit, FENCE_DOWN, by_village=True)
    correct(village.inspector, "repair", visit.repairs.get(), needed="Down at the gate")
    assert "corner" not in text_of(village.post(visit.report))
    assert not permit.case.letters.filter(kind="record_corrected")
    correct(village.inspector, "repair", visit.repairs.get(), mistake=True)
    assert "This repair is not needed" in last_correction(permit.case) and not fresh(visit).needs_repairs


def test_the_time_for_a_repair_follows_the_corrected_day_that_its_report_left(village, permit):
    village.configure(mail_tested=False)
    visit = inspect(village, permit, FENCE_DOWN, by_village=True)
    go(village, 9)
    correct(village.clerk, "sending", village.post(visit.report).addressed, sent_on="3/5/2027")
    assert visit.repairs.get().due_at == at(6)


def test_a_repair_recorded_as_done_by_mistake_is_owed_again(village, permit):
    repair = inspect(village, permit, FENCE_DOWN).repairs.get()
    go(village, 5)
    repairs.complete(repair, note="Staked.", **village.by(village.owner))
    correct(village.inspector, "repair-done", repair, day="3/4/2027", time="9:00")
    assert not fresh(repair).was_late
    correct(village.inspector, "repair-done", repair, mistake=True)
    assert fresh(repair).is_overdue(village.now)


def test_the_villages_rain_on_the_wrong_day_is_moved_and_the_wrong_reading_stays_on_file(village, permit):
    go(village, 8)
    rain(village, "0.8", ended_at=at(4))
    assert days(site(village, permit).missed) == [5]
    correct(village.clerk, "rain", Rainfall.objects.get(), day="3/8/2027")
    assert (site(village, permit).missed, days(site(village, permit).due)) == ([], [9, 10])
    assert Rainfall.objects.first().inches == Decimal("0.8") and "ended March 4, 2027" in on_timeline(permit.case)
    correct(village.clerk, "rain", Rainfall.objects.last(), mistake=True)
    assert days(site(village, permit).due) == [10] and "sue" in told("calls for no inspection")


def test_a_sites_reading_entered_by_mistake_leaves_the_villages_standing(village, permit):
    rain(village, "0.8")
    own = rain(village, "0.1", on=permit)
    correct(village.inspector, "rain", own, inches="0.2")
    assert "Inches: was 0.1, now 0.2" in on_timeline(permit.case)
    correct(village.inspector, "rain", own, mistake=True)
    assert days(site(village, permit).due) == [4, 10]


def test_notices_and_duties_are_worked_out_again_from_their_corrected_dates(village, permit):
    go(village, 10)
    owner = village.by(village.owner)
    notice = notices.give_notice(permit, "finished", what="Pond", happens_on=date(2027, 3, 4), **owner)
    duty = stabilization.start_duty(permit, "stockpile", **owner)
    notices.add_notice_points(permit, steps=["Liner"], working_days=2, **village.by(village.inspector))
    correct(village.inspector, "site-notice", notice, notified_on="3/5/2027")
    correct(village.inspector, "duty", duty, began_on="3/5/2027")
    correct(village.inspector, "notice-point", point := permit.notice_points.get(), working_days="3")
    assert (notice.late, fresh(notice).late, fresh(duty).due_on) == (True, False, date(2027, 4, 4))
    assert "Working days of notice | 2 | 3" in last_correction(permit.case)
    for slug, row in (("site-notice", notice), ("duty", duty), ("notice-point", point)):
        correct(village.inspector, slug, row, mistake=True)
        assert not type(row).objects.exists()


def test_an_excuse_or_a_move_of_the_log_made_by_mistake_hides_no_miss(village, permit):
    go(village, 11)
    log.excuse(permit.case, [(date(2027, 3, 10), False)], reason="Snow.", **village.by(village.inspector))
    place = log.say_where_log_is(permit.case, place="site", **village.by(village.owner))
    go(village, 18)
    correct(village.inspector, "excuse", permit.case.excuses.get())
    correct(village.inspector, "log-place", place)
    assert days(site(village, permit).missed) == [10, 17]


def test_unlikely_dates_on_a_site_are_asked_about_once(village):
    permit = permitted(village)
    go(village, 1, month=7)
    with pytest.raises(NeedsConfirmation, match=r"marked late.*120 days ago"):
        start(village, permit)
    start(village, permit, confirmed=True)
    inspector = village.by(village.inspector)
    duty = stabilization.start_duty(permit, "channels", **inspector)
    repair = inspect(village, permit, FENCE_DOWN, by=village.owner).repairs.get()
    slips = {
        "already on the list": partial(stabilization.start_duty, permit, "channels", **inspector),
        "days away": partial(stabilization.date_duty, duty, due_on=date(2072, 11, 1), reason="Frost.", **inspector),
        "repair's last day": partial(repairs.extend, repair, through=date(2028, 7, 3), reason="Wet.", **inspector),
        "day of this rain": partial(rain, village, "1", ended_at=at(7, month=1)),
        "day that you saw it": partial(
            stabilization.find_stabilized, permit, cover_percent=Decimal(80), on=date(2027, 3, 7), **inspector
        ),
    }
    for question, slip in slips.items():
        with pytest.raises(NeedsConfirmation, match=question):
            slip()
        slip(confirmed=True)
