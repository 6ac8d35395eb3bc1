"""Where a permit stands, from approval to its end."""

from datetime import date

import pytest

from cases.services import holds
from office.standing.parts import bmps, close_out, construction, permits
from ordinance.review import Kind
from permits.services.guards import settle_expiries
from permits.services.permit import close_out as closing
from tests.bmps import steps as ponds
from tests.construction.steps import FENCE_DOWN, at, go, inspect, permitted, rain, start, working
from tests.enforcement import steps as enforcing
from tests.permits.changes import apply_for
from tests.permits.steps import approved, deemed, receive
from tests.shared.visitor import Visitor
from tests.standing.support import item, standing, tasks, the_task
from tests.village import fresh


def kinds(village, row, subject):
    return [each.kind for each in tasks(village, row) if each.kind.subject == subject]


def test_a_permit_is_ready_to_issue_only_when_nothing_is_missing(village):
    permit = approved(village)
    assert (item(village, permit).may_work, kinds(village, permit, "permits")) == (False, [])
    receive(village, permit, 500000)
    hold = holds.place(permit.case, blocks="issuance", reason="Late season.", **village.by(village.clerk))
    assert kinds(village, permit, "permits") == [permits.HOLD]
    holds.lift(hold, **village.by(village.clerk))
    assert kinds(village, permit, "permits") == [permits.ISSUE]
    village.go_to(date(2028, 1, 1))
    assert kinds(village, permit, "permits") == [permits.SET_TERMS]


def test_a_permit_approved_by_law_allows_work_and_waits_for_its_terms(village):
    permit = deemed(village, village.file())
    assert (item(village, permit).may_work, kinds(village, permit, "permits")) == (True, [permits.SET_TERMS])


def test_a_permit_expires_by_its_date_though_nothing_has_recorded_it(village):
    permit = permitted(village)
    village.go_to(date(2027, 12, 31))
    assert item(village, permit).may_work
    assert "was December 17, 2027" in the_task(village, permit, permits.EXPIRY).text  # Two weeks, 195-8B(3).
    village.go_to(date(2028, 1, 1))
    assert (item(village, permit).status.key, item(village, permit).may_work) == ("expired", False)
    assert kinds(village, permit, "permits") == [permits.WIND_UP]
    assert not tasks(village, permit, construction.START)


def test_a_holder_who_has_asked_for_more_time_is_not_asked_to(village):
    permit = permitted(village)
    apply_for(village, permit, Kind.AMENDMENT)
    assert kinds(village, permit, "permits") == [permits.EXPIRY_IN_REVIEW]


def test_a_held_office_records_no_expiry_and_says_why(village):
    permit = permitted(village)
    village.go_to(date(2028, 1, 5))
    village.configure(held_since=village.now)
    settle_expiries(permit.case, village.now)
    found = item(village, permit)
    assert (fresh(permit).state, found.state, found.may_work) == ("active", "active", False)
    assert "restored from a backup" in found.text
    assert the_task(village, permit, permits.EXPIRY).is_overdue(village.now)


def test_notice_of_start_is_asked_for_until_it_is_given(village):
    permit = permitted(village)
    assert kinds(village, permit, "construction") == [construction.START]
    start(village, permit)
    assert kinds(village, permit, "construction") == [construction.STARTING]
    go(village, 4)
    assert the_task(village, permit, construction.WEEKLY).due_on == date(2027, 3, 10)


def test_a_site_that_is_far_behind_has_one_task_for_each_kind_of_miss(village):
    permit = working(village)
    rain(village, "0.5")
    assert the_task(village, permit, construction.RAIN).due_at == at(4)
    go(village, 20)
    overdue = [each for each in tasks(village, permit) if each.is_overdue(village.now)]
    assert [each.due_on.day for each in overdue] == [4, 17]
    assert "2 inspections like it" in overdue[1].text
    inspect(village, permit, FENCE_DOWN)
    assert [each.due_on.day for each in tasks(village, permit) if each.kind.subject == "construction"] == [21, 27]


def test_recording_an_agreement_early_does_not_begin_close_out(village):
    permit = ponds.permitted(village)
    ponds.add_pond(village, permit.case)
    agreement = ponds.approved(village, permit.case)
    assert kinds(village, permit, "bmps") == [bmps.RECORD_AGREEMENT]
    ponds.record(village, agreement)
    assert kinds(village, permit, "close_out") == kinds(village, permit, "bmps") == []
    assert tasks(village, permit, construction.START)

    closing.request_close_out(permit, **village.by(village.owner))
    assert [each.text for each in tasks(village, permit, close_out.REVIEW, close_out.INSPECT)] == [
        "Close-out waits on us: final inspection.",
        "Close-out waits on us: recorded maintenance agreement.",
    ]


def test_a_pond_in_service_has_its_inspection_and_its_notice_as_tasks(village):
    pond = ponds.pond_in_service(village)
    assert the_task(village, pond, bmps.INSPECT).due_on == date(2028, 3, 1)
    ponds.require(village, pond)
    assert the_task(village, pond, bmps.MAINTAIN).due_on == date(2027, 3, 31)
    ponds.sell(village, pond)
    assert tasks(village, pond, bmps.SEND_AGAIN)
    assert not standing(village, pond).for_applicant().tasks


@pytest.mark.parametrize("why", ["order", "stay"])
def test_a_site_where_work_may_not_go_ahead_is_not_asked_for_notice_of_start(village, why):
    permit = permitted(village)
    if why == "order":
        enforcing.stop_work(village, enforcing.violation_on(village, permit.case))
    else:
        enforcing.opposed(village, permit.letters_of("permit").get())
    assert not tasks(village, permit, construction.START)
    owner = Visitor(village.owner)
    assert "Give notice of start" not in owner.open(permit.case, "construction/")
    assert "No start can be announced" in owner.open(permit, "site/start/").send()
