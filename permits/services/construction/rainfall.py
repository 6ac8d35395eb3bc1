"""Rain, entered once for the village or for one site (195-8A(7)(a))."""

from datetime import date, datetime
from decimal import Decimal

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused, ask_once
from cases import outbox
from cases.access import FIELD, is_party
from cases.clock import day_of
from cases.formatting import date_and_time, long_date
from cases.models import Case
from cases.timeline import record
from permits import unlikely_entries
from permits.construction.record import Site, cases_under_permit, site_of, sites
from permits.construction.schedule import inspect_by
from permits.construction.shortfalls import owed_text
from permits.letters.construction import about, say
from permits.models.construction import Rainfall
from permits.services.construction.guards import RAIN_READER, inspectors_of, on_site, true_moment
from permits.services.construction.log import due_key

# Guards against a slipped decimal point. Neither is from the ordinance.
_UNUSUAL_INCHES, _MOST_INCHES = 4, 20


def record_for_village(
    *, ended_at: datetime, inches: Decimal, ran_off: bool = True, note: str = "", confirmed: bool = False,
    actor: User, now: datetime,
) -> list[Site]:  # fmt: skip
    """Returns the sites that must now be inspected."""
    FIELD.require(actor)
    with transaction.atomic():
        rainfall = _enter(None, ended_at, inches, ran_off, note, confirmed, actor, now)
        return [site for site in sites(cases_under_permit(), now) if tell(site, rainfall, actor)]


def record_for_site(
    case: Case, *, ended_at: datetime, inches: Decimal, ran_off: bool = True, note: str = "", confirmed: bool = False,
    actor: User, now: datetime,
) -> Rainfall:  # fmt: skip
    """On this site it takes the place of the village's reading for that day, until an inspection is missed."""
    with on_site(case, actor=actor, now=now, needs=RAIN_READER) as case:
        for owed in site_of(case, now).missed:
            if owed.rain and day_of(owed.rain.ended_at) == day_of(ended_at):
                how = "Send the office a message: it can" if is_party(actor, case) else "If the site had less,"
                raise Refused(
                    f"{owed_text(owed)} was already missed, and a reading entered now cannot change that. "
                    f"{how} excuse the miss.",
                    field="day",
                )
        rainfall = _enter(case, ended_at, inches, ran_off, note, confirmed, actor, now)
        summary = f"Rain at the site: {rainfall.inches} inches{'' if ran_off else ', no runoff'}"
        record(case, "rainfall", summary, detail=note, actor=actor, now=now, on=rainfall.day, shared=True)
        tell(site_of(case, now), rainfall, actor)
        return rainfall


def check_reading(
    case: Case | None,
    ended_at: datetime,
    inches: Decimal,
    confirmed: bool,
    now: datetime,
    *,
    corrects: Rainfall | None = None,
) -> Decimal:
    """Gives the inches as they are kept."""
    day = day_of(true_moment(ended_at, now, field="day"))
    if not 0 <= inches <= _MOST_INCHES:
        raise Refused(f"Enter from 0 to {_MOST_INCHES} inches, like 0.75.", field="inches")
    inches = inches.quantize(Decimal("0.01"), "ROUND_DOWN")  # Never round up to the threshold.
    asked = [f"{inches} inches is a very heavy rain. Check the decimal point."] if inches > _UNUSUAL_INCHES else []
    if not corrects or corrects.day != day:
        asked.append(unlikely_entries.long_ago("The day of this rain", day, day_of(now), unlikely_entries.MONTH))
        if earlier := Rainfall.objects.filter(case=case, day=day).last():
            if corrects and case:
                raise Refused(
                    f"{long_date(day)} has a reading of its own. Correct that one, and strike this.", field="day"
                )
            asked.append(
                f"This replaces the {earlier.inches} inches entered for {long_date(day)}. "
                "If it rained twice, enter the day's total."
            )
    ask_once(*asked, confirmed=confirmed)
    return inches


def mail_key(case: Case, day: date) -> str:
    return f"{due_key(case)}rain:{day}:"


def _enter(
    case: Case | None, ended_at: datetime, inches: Decimal, ran_off: bool, note: str, confirmed: bool, actor: User,
    now: datetime,
) -> Rainfall:  # fmt: skip
    inches = check_reading(case, ended_at, inches, confirmed, now)
    ended_at = true_moment(ended_at, now, field="day")
    return Rainfall.objects.create(
        case=case,
        day=day_of(ended_at),
        ended_at=ended_at,
        inches=inches,
        ran_off=ran_off,
        note=note,
        recorded_by=actor,
        recorded_at=now,
    )


def tell(site: Site, rainfall: Rainfall, actor: User) -> bool:
    key = mail_key(site.case, rainfall.day)
    if site.rainfalls.get(rainfall.day) == rainfall:
        outbox.take_back(key)
    if not site.schedule.calls_for_inspection(rainfall):
        return False
    due_at = inspect_by(rainfall)
    text = say(
        "rain_inspection",
        **about(site.case),
        inches=rainfall.inches,
        ended=date_and_time(rainfall.ended_at),
        due=date_and_time(due_at),
        passed=due_at < site.now,
        logs_here=site.owes_log and site.logs_here,
    )
    told = [user for user in inspectors_of(site.case) if user != actor]
    outbox.tell(told, text, case=site.case, now=site.now, for_staff=False, key=f"{key}{int(due_at.timestamp())}")
    return True
