"""Rain, entered once for the village or for one site (195-8A(7)(a))."""

from datetime import datetime
from decimal import Decimal

from django.db import transaction

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused
from cases import outbox
from cases.access import FIELD, is_party
from cases.clock import day_of
from cases.models import Case
from cases.timeline import record
from cases.words import date_and_time, long_date
from permits.letters.site import about, say
from permits.models.construction import Rainfall
from permits.services.site_acting import RAIN_READER, inspectors_of, on_site, true_moment
from permits.services.site_log import due_key
from permits.site.record import Site, cases_under_permit, site_of, sites
from permits.site.schedule import inspect_by
from permits.site.shortfalls import owed_text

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
        return [site for site in sites(cases_under_permit(), now) if _tell(site, rainfall, actor)]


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
        _tell(site_of(case, now), rainfall, actor)
        return rainfall


def _enter(
    case: Case | None, ended_at: datetime, inches: Decimal, ran_off: bool, note: str, confirmed: bool, actor: User,
    now: datetime,
) -> Rainfall:  # fmt: skip
    ended_at = true_moment(ended_at, now, field="day")
    if not 0 <= inches <= _MOST_INCHES:
        raise Refused(f"Enter from 0 to {_MOST_INCHES} inches, like 0.75.", field="inches")
    inches = inches.quantize(Decimal("0.01"), "ROUND_DOWN")  # Never round up to the threshold.
    doubts = [f"{inches} inches is a very heavy rain. Check the decimal point."] if inches > _UNUSUAL_INCHES else []
    if earlier := Rainfall.objects.filter(case=case, day=day_of(ended_at)).last():
        doubts.append(
            f"This replaces the {earlier.inches} inches entered for {long_date(earlier.day)}. "
            "If it rained twice, enter the day's total."
        )
    if doubts and not confirmed:
        raise NeedsConfirmation(" ".join(doubts))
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


def _tell(site: Site, rainfall: Rainfall, actor: User) -> bool:
    key = f"{due_key(site.case)}rain:{rainfall.day}:"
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
