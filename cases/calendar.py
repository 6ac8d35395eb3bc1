"""The office's working days, from its settings."""

from datetime import date

from cases.models import ClosedDay, Office
from ordinance.named_holidays import closed_days
from ordinance.working_days import WorkingCalendar


def office_calendar(around: date, *, years_ahead: int = 2) -> WorkingCalendar:
    office = Office.load()
    # The year before too: a Sunday December 31 can close a day in January.
    years = range(around.year - 1, around.year + years_ahead + 1)
    holidays = (
        closed_days(office.holidays, years, move_off_weekends=office.move_holidays_off_weekends)
        if office.holidays
        else {}
    )
    holidays.update(ClosedDay.objects.values_list("day", "name"))
    return WorkingCalendar(holidays, frozenset(office.open_weekdays))
