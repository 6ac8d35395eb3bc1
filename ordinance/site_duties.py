"""The dates of a site's notices (195-8A(4)) and of its duties to stabilize (195-9C)."""

from datetime import date, timedelta

from ordinance.law import Law
from ordinance.working_days import WorkingCalendar

CROPLAND, CHANNELS, REMOVAL = "cropland", "channels", "removal"


def earliest_start(notified_on: date, calendar: WorkingCalendar, law: Law) -> date:
    """Told on Thursday, work may start on Monday."""
    return calendar.add_working_days(notified_on, int(law.figures["start_notice"]))


def finished_notice_due(finished_on: date, calendar: WorkingCalendar, law: Law) -> date:
    return calendar.add_working_days(finished_on, int(law.figures["finished_notice"]))


def duty_due(kind: str, began_on: date, law: Law) -> date | None:
    """None where the weather or the office sets the date."""
    period = law.figures.get(f"{kind}_duty")
    return began_on + timedelta(days=int(period)) if period else None


def freeze_season(opened_on: date) -> date:
    """From the October that follows. The ordinance names no date: this only prompts staff to set one."""
    return date(opened_on.year, 10, 1)


def duty_text(kind: str, law: Law) -> str:
    return law.lists["site_duties"][kind].text.format(period=law.figures.get(f"{kind}_duty"))
