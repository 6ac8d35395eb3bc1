from datetime import date
from decimal import Decimal

import pytest

from accounts.refusals import Refused
from office.background import sweep
from permits.construction.shortfalls import overdue_duties
from permits.services.construction import stabilization
from tests.construction.steps import days, go, permitted, site, start, told
from tests.permits.steps import decide
from tests.standing.support import on_today


def stabilize(village, permit, cover=70, **details):
    return stabilization.find_stabilized(
        permit, cover_percent=Decimal(cover), **details, **village.by(village.inspector)
    )


def test_seventy_percent_cover_ends_inspections_and_lets_the_fence_go(village, permit):
    go(village, 9)
    with pytest.raises(Refused, match="70 percent"):
        stabilize(village, permit, "69.9")
    with pytest.raises(Refused, match="not stabilized yet"):
        stabilization.approve_removal(permit, **village.by(village.inspector))

    assert "take out the silt fence" in stabilize(village, permit).html
    go(village, 31)
    assert site(village, permit).missed == site(village, permit).due == []
    assert [duty.kind for duty in site(village, permit).duties] == ["removal"]


def test_a_site_opened_up_again_owes_nothing_for_the_time_between(village, permit):
    stabilize(village, permit, 0, other_surfacing=True, note="Paved.")
    go(village, 20)
    stabilization.resume_work(permit, reason="Washed out.", **village.by(village.inspector))

    assert (site(village, permit).missed, days(site(village, permit).due)) == ([], [27])
    assert site(village, permit).duties[0].done_on


def test_a_passed_final_inspection_ends_inspections_too(village, permit):
    decide(village, permit, "final_inspection", "met")
    go(village, 20)

    assert site(village, permit).missed == []


def test_inspections_go_on_after_the_permit_expires(village):
    permit = permitted(village)
    start(village, permit, start_on=date(2027, 12, 29), confirmed=True)
    village.go_to(date(2028, 1, 6))

    assert sweep(village.now) == 0
    assert (site(village, permit).permits[0].state, days(site(village, permit).missed)) == ("expired", [5])


def test_a_duty_is_warned_of_then_overdue_until_done(village, permit):
    duty = stabilization.start_duty(permit, "final_grading", where="Lot 1", **village.by(village.owner))
    go(village, 10)
    assert sweep(village.now) + sweep(village.now) == 0
    assert (told("Lot 1"), overdue_duties(site(village, permit))) == (["olive", "sue"], [])

    go(village, 11)
    assert [each.section for each in overdue_duties(site(village, permit))] == ["195-9C(14)"]
    stabilization.finish_duty(duty, note="Seeded.", **village.by(village.owner))
    assert overdue_duties(site(village, permit)) == []


def test_cropland_counts_from_issuance_and_channels_from_the_date_that_staff_set(village, permit):
    assert stabilization.start_duty(permit, "cropland", **village.by(village.owner)).due_on == date(2027, 3, 31)
    channels = stabilization.start_duty(permit, "channels", **village.by(village.owner))
    assert channels.due_on is None
    for day, month, asked in ((30, 9, False), (1, 10, True)):
        go(village, day, month=month)
        assert any("Set a date" in each for each in on_today(village, village.clerk)) is asked

    stabilization.date_duty(channels, due_on=date(2027, 11, 15), reason="Freeze.", **village.by(village.inspector))
    go(village, 16, month=11)
    assert [each.section for each in overdue_duties(site(village, permit))] == ["195-9C(14)", "195-9C(6)"]
