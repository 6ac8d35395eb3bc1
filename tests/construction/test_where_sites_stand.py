"""What a site owes goes by its last inspection and the rain since. Counting through its whole history must agree."""

from datetime import date, timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from cases.clock import day_of
from ordinance.inspections import Span
from permits.construction.record import site_of
from permits.construction.schedule import Schedule, Stretch
from permits.models.construction import LogPlace, Rainfall
from tests.construction.steps import at, days, go, inspect, rain, working

moments = st.integers(0, 60 * 24).map(lambda hours: at(1, 0) + timedelta(hours=hours))
dates = moments.map(day_of)
stretches = st.builds(Stretch, st.builds(Span, dates, dates | st.just(date.max)), st.booleans(), st.none() | dates)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(stretches, min_size=1, max_size=3),
    st.lists(st.tuples(dates, st.sampled_from(LogPlace.Place.values)), max_size=2),
    st.lists(moments, max_size=5),
    st.lists(moments, max_size=6),
    moments,
)
def test_only_the_last_inspection_matters_to_what_is_outstanding(work, places, rains, inspected, now):
    inspected = [each for each in inspected if each <= now]
    rainfalls = {day_of(each): Rainfall(ended_at=each, inches=Decimal(1)) for each in rains if each <= now}
    kept = [LogPlace(since=since, place=place) for since, place in sorted(places)]
    schedule = Schedule(work, kept, rainfalls, max(inspected, default=None), now, day_of(now))
    history = schedule.owed(inspected)
    assert schedule.due == [each for each in history if each.due_at >= now]
    if schedule.owes_log and schedule.logs_here:
        assert schedule.behind == [each for each in history if each.due_at < now and not each.made_up_at]


def test_what_is_outstanding_follows_gauges_corrections_and_inspections(village):
    permit = working(village)

    def outstanding():
        schedule = site_of(permit.case, village.now).schedule
        return days(schedule.behind), days(schedule.due)

    go(village, 4)
    rain(village, "0.75")
    assert outstanding() == ([], [5, 10])
    rain(village, "0.25", confirmed=True)  # It was misread.
    assert outstanding() == ([], [10])
    go(village, 6)
    rain(village, "0.75")
    go(village, 11)
    assert outstanding() == ([7, 10], [17])
    inspect(village, permit, by_village=True)  # Ours does not stand in for theirs.
    assert outstanding() == ([7, 10], [17])
    inspect(village, permit)
    assert outstanding() == ([], [18])
