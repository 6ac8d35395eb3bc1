import pytest

from accounts.refusals import NeedsConfirmation, Refused
from tests.construction.steps import at, days, go, inspect, permitted, rain, site, told


def due_for_rain(village, permit):
    return [each.due_at for each in site(village, permit).due if each.rain]


def test_village_rain_reaches_the_active_sites_and_their_inspectors(village, permit):
    permitted(village)
    assert rain(village, "0.499") == []
    go(village, 4)

    assert [each.case for each in rain(village, "0.5", ended_at=at(4, 6))] == [permit.case]
    assert due_for_rain(village, permit) == [at(5, 6)]
    assert told("inspect after") == ["sue"]

    inspect(village, permit)
    assert due_for_rain(village, permit) == told("inspect after") == []


def test_a_sites_own_reading_outranks_the_villages_whichever_came_first(village, permit):
    rain(village, "1")
    rain(village, "1", on=permit, ran_off=False)
    assert due_for_rain(village, permit) == told("inspect after") == []

    go(village, 4)
    rain(village, "0.7", on=permit)
    rain(village, "0.2")
    go(village, 6)
    assert days(site(village, permit).missed) == [5]


def test_a_morning_reading_at_the_site_does_not_hide_the_evenings_storm(village, permit):
    rain(village, "0.1", on=permit)
    go(village, 3, 20)
    rain(village, "1.5")

    assert due_for_rain(village, permit) == [at(4, 20)]


def test_a_correction_is_confirmed_and_takes_back_the_notice(village, permit):
    rain(village, "3")

    with pytest.raises(NeedsConfirmation, match=r"replaces the 3\.00 inches"):
        rain(village, "0.3")
    rain(village, "0.3", confirmed=True)

    assert due_for_rain(village, permit) == told("inspect after") == []


def test_an_unlikely_rain_is_questioned(village):
    with pytest.raises(NeedsConfirmation, match="decimal point"):
        rain(village, "5")
    with pytest.raises(Refused, match="0 to 20"):
        rain(village, "75")
    with pytest.raises(Refused, match="future"):
        rain(village, "1", ended_at=at(2))
