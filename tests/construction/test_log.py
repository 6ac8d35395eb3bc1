from datetime import date

import pytest

from accounts.refusals import NotAllowed, Refused
from cases.letters.wording import plain_text
from office.background import sweep
from permits.construction import shortfalls
from permits.letters.construction import inspection_log
from permits.models.construction import Inspection
from permits.services.construction import log as site_log
from permits.services.construction import repairs
from tests.construction.steps import FENCE_DOWN, at, days, go, inspect, photo, rain, site, told, working
from tests.permits.steps import decide


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"inspector": "GRADER, Gus A., P.E."}, "inspector"),
        ({"qualification": "none"}, "qualification"),
        ({"inspected_at": at(3, 11)}, "day"),
        ({"inspected_at": at(28, month=2)}, "day"),
        ({"finished_at": at(3, 9)}, "finished"),
        ({"phase": " "}, "phase"),
        ({"findings": {"silt_fence": ("repair", "")}}, "silt_fence_note"),
        ({"findings": {}}, "notes"),
    ],
)
def test_an_entry_that_breaks_the_rules_is_refused_at_its_field(village, permit, details, field):
    with pytest.raises(Refused) as refusal:
        inspect(village, permit, **details)

    assert refusal.value.field == field
    assert not Inspection.objects.exists()


def test_a_site_that_owes_no_log_misses_nothing_and_anyone_may_inspect_it(village):
    permit = working(village, sq_ft=43559)
    inspect(village, permit, inspector="Gus Grader", qualification="")
    go(village, 20)
    assert site(village, permit).missed == []

    site_log.require_log(permit.case, reason="It has a rain garden.", **village.by(village.reviewer))
    assert (site(village, permit).missed, days(site(village, permit).due)) == ([], [27])


def test_the_same_entry_is_logged_once_even_if_its_photo_was_sent_again(village, permit):
    first = inspect(village, permit, FENCE_DOWN, photos=[photo(village)])
    go(village, 4)

    assert inspect(village, permit, FENCE_DOWN, photos=[photo(village)], inspected_at=at(3)) == first
    assert inspect(village, permit, inspected_at=at(3)) != first
    assert told("repairs due") == ["olive"]


def test_photos_must_be_photos_and_the_senders_own(village, permit):
    with pytest.raises(Refused, match=r"plan\.pdf is damaged or is not a photo"):
        inspect(village, permit, photos=[village.upload(by=village.site_inspector)])
    with pytest.raises(Refused, match="not yours"):
        inspect(village, permit, photos=[photo(village, village.clerk)])
    with pytest.raises(Refused, match="up to 12"):
        inspect(village, permit, photos=[photo(village)] * 13)


def test_a_repair_is_due_in_24_hours_and_chased_once(village, permit):
    repair = inspect(village, permit, FENCE_DOWN, inspected_at=at(3, 8)).repairs.get()
    go(village, 4, 8)
    assert shortfalls.overdue_repairs(site(village, permit)) == []

    go(village, 4, 8, 1)
    assert sweep(village.now) + sweep(village.now) == 0
    assert len(shortfalls.overdue_repairs(site(village, permit))) == 1
    assert told("repair is overdue") == ["ivan", "olive", "sue"]

    repairs.complete(repair, note="Staked.", photos=[photo(village, village.owner)], **village.by(village.owner))
    repair.refresh_from_db()
    assert repair.was_late and repair.photos.count() == 1
    assert told("repair is overdue") == shortfalls.overdue_repairs(site(village, permit)) == []
    with pytest.raises(Refused, match="recorded as done"):
        repairs.complete(repair, note="Again.", **village.by(village.owner))


def test_only_the_office_gives_more_time_for_weather(village, permit):
    repair = inspect(village, permit, FENCE_DOWN).repairs.get()
    longer = {"through": date(2027, 3, 6), "reason": "Flooded."}
    repairs.ask_for_time(repair, weather="Under water.", **village.by(village.owner))
    go(village, 6, 23, 59)
    assert shortfalls.overdue_repairs(site(village, permit))

    with pytest.raises(NotAllowed):
        repairs.extend(repair, **longer, **village.by(village.owner))
    assert "end of March 6, 2027" in repairs.extend(repair, **longer, **village.by(village.inspector)).html
    assert not shortfalls.overdue_repairs(site(village, permit))
    go(village, 7, 0)
    assert shortfalls.overdue_repairs(site(village, permit))


def test_a_village_inspection_sends_its_report_and_is_no_stand_in_for_the_holders(village, permit):
    go(village, 9)
    taken = photo(village, village.inspector, "HEIF", "fence.heic")
    visit = inspect(village, permit, FENCE_DOWN, by_village=True, inspected_at=at(8), photos=[taken])

    assert "by March 10, 2027 at 10:00 a.m." in visit.report.html  # From the report, not from the visit.
    assert "data:image/jpeg" in visit.report.html
    assert days(site(village, permit).due) == [10]
    [failed] = shortfalls.failed_village_inspections(site(village, permit))
    assert (failed.on, list(failed.photos), failed.ongoing) == (date(2027, 3, 8), [taken], True)
    with pytest.raises(NotAllowed):
        inspect(village, permit, by=village.owner, by_village=True)


def test_a_struck_entry_stays_on_file_and_counts_for_nothing(village, permit):
    go(village, 9)
    entry = inspect(village, permit, FENCE_DOWN)
    site_log.strike(entry, reason="Wrong site.", **village.by(village.inspector))
    go(village, 11)

    assert [each.key.split(":")[0] for each in shortfalls.shortfalls(site(village, permit))] == ["weekly"]
    assert Inspection.objects.get().is_struck


def move_log(village, permit, place):
    site_log.say_where_log_is(permit.case, place=place, **village.by(village.owner))


def excuse(village, permit, *misses, by=None):
    site_log.excuse(permit.case, misses, reason="Seen in the paper log.", **village.by(by or village.inspector))


def test_nothing_is_missed_while_the_log_is_kept_elsewhere(village, permit):
    move_log(village, permit, "site")
    go(village, 20)
    assert site(village, permit).missed == []
    move_log(village, permit, "portal")
    assert (site(village, permit).missed, days(site(village, permit).due)) == ([], [27])


def test_saying_that_the_log_is_elsewhere_and_then_here_again_erases_no_miss(village, permit):
    go(village, 19, 6)
    rain(village, "0.5")
    go(village, 20)
    for place in ("site", "portal"):
        move_log(village, permit, place)
        assert days(site(village, permit).missed) == days(site(village, permit).behind) == [10, 17, 20]


def test_a_reading_entered_after_the_miss_does_not_erase_it(village, permit):
    rain(village, "0.5")
    go(village, 9)
    with pytest.raises(Refused, match="already missed"):
        rain(village, "0.1", on=permit, ended_at=at(3))
    assert days(site(village, permit).missed) == [4]


def test_only_staff_excuse_a_miss_and_it_stays_in_the_log(village, permit):
    go(village, 18)
    tenth = (date(2027, 3, 10), False)
    with pytest.raises(NotAllowed):
        excuse(village, permit, tenth, by=village.owner)
    excuse(village, permit, tenth)
    assert days(site(village, permit).missed) == days(site(village, permit).behind) == [17]
    log = plain_text(inspection_log(site(village, permit), first=None, last=None, with_photos=False).blocks)
    assert "due March 10, 2027 is not in the log. The office excused it on March 18, 2027: Seen in the paper" in log
    for not_missed in (tenth, (date(2027, 3, 17), True)):
        with pytest.raises(Refused, match="not excused yet"):
            excuse(village, permit, not_missed)


def test_moving_the_log_erases_no_miss(village, permit):
    inspect(village, permit)
    go(village, 12)
    site_log.say_where_log_is(permit.case, place="online", address="https://log.example", **village.by(village.owner))
    go(village, 31)

    assert days(site(village, permit).missed) == [10]


def test_the_inspector_is_reminded_and_everyone_hears_of_a_miss_once(village, permit):
    go(village, 9)
    assert sweep(village.now) + sweep(village.now) == 0
    assert (told("weekly inspection due March 10"), told("was missed")) == (["sue"], [])

    for day in (11, 12):
        go(village, day)
        assert sweep(village.now) == 0
    assert told("was missed") == ["ivan", "olive", "sue"]


def test_requiring_a_log_after_the_final_inspection_cannot_erase_what_was_missed(village, permit):
    go(village, 12)
    decide(village, permit, "final_inspection", "met")

    with pytest.raises(Refused, match="No work is under way"):
        site_log.require_log(permit.case, reason="A slip.", **village.by(village.reviewer))
    assert days(site(village, permit).missed) == [10]
