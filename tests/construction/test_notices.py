from datetime import date
from decimal import Decimal

import pytest

from accounts.refusals import NeedsConfirmation, NotAllowed, Refused
from office.standing.parts import construction
from permits.construction.shortfalls import begun_without_notice
from permits.services.construction import notices
from permits.services.construction import start as site_start
from tests.construction.steps import go, permitted, site, start, told
from tests.corrections.support import correct
from tests.permits.steps import approved
from tests.standing.support import tasks
from tests.village import fresh


def notice(village, permit, kind, by=None, **details):
    return notices.give_notice(permit, kind, **{"what": "Pond", **details}, **village.by(by or village.owner))


def test_a_late_start_notice_is_accepted_after_a_warning_and_marked(village):
    permit = permitted(village)
    go(village, 4)

    with pytest.raises(NeedsConfirmation, match="may start on March 8"):
        start(village, permit, 5)
    assert start(village, permit, 5, confirmed=True).lacks_notice
    assert told("(late notice)") == ["ivan"]
    assert begun_without_notice(site(village, permit)) == []
    go(village, 5)
    assert [each.section for each in begun_without_notice(site(village, permit))] == ["195-13A(1)(b)"]


def test_only_staff_can_date_a_notice_earlier(village):
    permit = permitted(village)
    go(village, 4)

    with pytest.raises(NeedsConfirmation):
        start(village, permit, 4, notified_on=date(2027, 3, 2))
    assert not start(village, permit, 4, village.clerk, notified_on=date(2027, 3, 2)).lacks_notice


def test_the_holder_can_move_the_start_until_it_has_passed(village, permit):
    assert not start(village, permit, 4).lacks_notice
    go(village, 5)

    with pytest.raises(Refused, match="Only a correction by the office"):
        start(village, permit, 20)
    correct(village.clerk, "start", permit.stretches.get(), start_on="3/20/2027")
    assert permit.stretches.values_list("start_on", "notified_on").get() == (date(2027, 3, 20), date(2027, 3, 1))


def test_no_work_starts_under_a_permit_that_is_not_issued_or_after_it_expires(village):
    with pytest.raises(Refused, match="not been issued"):
        start(village, approved(village))
    with pytest.raises(Refused, match="expires on December 31"):
        start(village, permitted(village), start_on=date(2028, 1, 3))


def test_staff_record_work_found_under_way(village):
    permit = permitted(village)
    found = {"start_on": date(2027, 3, 1), "disturbed_sq_ft": Decimal(43560)}

    with pytest.raises(NotAllowed):
        site_start.record_start_without_notice(permit, **found, **village.by(village.owner))
    site_start.record_start_without_notice(permit, **found, **village.by(village.inspector))

    assert "with no notice" in begun_without_notice(site(village, permit))[0].text
    assert site(village, permit).owes_log


def test_a_bmp_finished_on_friday_is_reported_by_monday(village, permit):
    go(village, 8)
    assert not notice(village, permit, "finished", happens_on=date(2027, 3, 5)).late
    go(village, 9)
    assert notice(village, permit, "finished", happens_on=date(2027, 3, 5)).late
    with pytest.raises(Refused, match="later than the notice"):
        notice(village, permit, "finished", happens_on=date(2027, 3, 10))


def test_an_extra_notice_point_has_its_own_lead_time(village, permit):
    letter = notices.add_notice_points(permit, steps=["Liner"], working_days=3, **village.by(village.reviewer))
    point = permit.notice_points.get()

    assert "3 working days ahead" in letter.html and letter.appealable
    assert notice(village, permit, "point", point=point, happens_on=date(2027, 3, 5)).late
    assert not notice(village, permit, "point", point=point, happens_on=date(2027, 3, 8)).late


def test_a_drain_tile_notice_waits_for_the_office_and_its_answer_is_a_letter(village, permit):
    tile = notice(village, permit, "drain_tile", what="Clay tile")
    assert [each.about.pk for each in tasks(village, permit, construction.NOTICE)] == [tile.pk]

    letter = notices.answer_notice(tile, answer="Reconnect it.", **village.by(village.reviewer))

    assert "Reconnect it." in letter.html and "195-10D(6)(e)[3]" in letter.html
    assert not tasks(village, permit, construction.NOTICE)


def test_the_engineer_is_waived_in_part_or_in_whole(village):
    permit = village.approve_permit(village.file(), engineer_waived=False)
    reviewer = village.by(village.reviewer)

    assert "the ditch" in notices.waive_engineer(permit, reason="Flat.", part="the ditch", **reviewer).html
    assert not fresh(permit).engineer_waived
    notices.waive_engineer(permit, reason="Flat.", **reviewer)
    assert fresh(permit).engineer_waived
