"""Letters about a site under construction."""

from datetime import date, datetime, timedelta

from django.db.models import QuerySet

from accounts.models import User
from cases.clock import day_of
from cases.formatting import date_and_time
from cases.letters.rules import checked, restate, stays_true, when_redated, when_sent, when_taken_out
from cases.letters.wording import Text
from cases.models import Letter
from ordinance.site_duties import REMOVAL
from permits.construction.record import site_of, span_of
from permits.construction.schedule import repair_due
from permits.letters.construction import report_facts
from permits.letters.waiting import if_from_before, time_waited
from permits.models import Permit
from permits.models.construction import Duty, Inspection, Repair, SiteNotice, Work
from permits.services.construction.notices import points_table

stays_true("report_withdrawn")


@checked("site_notice_answer")
def answer(letter: Letter, now: datetime) -> Text | None:
    notice = letter.subject(SiteNotice)
    return restate(letter, on=notice.notified_on, what=notice.what) if notice else if_from_before(letter)


@checked("village_inspection")
def report(letter: Letter, now: datetime) -> Text | None:
    inspection = Inspection.objects.select_related("strike").get(report=letter)
    if inspection.is_struck:
        return None
    waited = time_waited(letter, day_of(inspection.recorded_at), now)
    repairs = list(inspection.repairs.filter(done_at=None))
    due_at = min((_due_after(waited, each) for each in repairs), default=None)
    return restate(letter, **report_facts(inspection, repairs, due_at))


@when_sent("village_inspection")
def start_the_time_for_repairs(letter: Letter, *, on: date, actor: User | None, now: datetime) -> None:
    _start(letter, on)


def _start(letter: Letter, on: date) -> None:
    for repair in Repair.objects.filter(inspection__report=letter, awaits_report=True).select_related("inspection"):
        repair.due_at, repair.awaits_report = _due_after(on - day_of(repair.inspection.recorded_at), repair), False
        repair.save()


@when_redated("village_inspection")
def move_the_time_for_repairs(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    """Only of those whose time came from the day that it was sent."""
    for repair in Repair.objects.filter(inspection__report=letter).select_related("inspection"):
        written_at = repair.inspection.recorded_at
        if repair.due_at == repair_due(written_at + (was - day_of(written_at))):
            repair.due_at, repair.awaits_report = repair_due(written_at), True
            repair.save()
    if letter.sent_on:
        _start(letter, letter.sent_on)


@when_taken_out("village_inspection")
def start_it_without_the_report(letter: Letter, now: datetime) -> None:
    """The repairs are still needed, and the holder can see them on the case."""
    _start(letter, day_of(now))


def _due_after(waited: timedelta, repair: Repair) -> datetime:
    if not repair.awaits_report:
        return repair.due_at
    return max(repair.due_at, repair_due(repair.inspection.recorded_at + waited))  # Weather may have won it longer.


@checked("repair_extended", "repair_time_refused")
def time_for_a_repair(letter: Letter, now: datetime) -> Text | None:
    if not (repair := letter.subject(Repair)):
        return if_from_before(letter)
    latest = Letter.objects.about(repair).filter(kind="repair_extended").last()
    if repair.done_at or repair.inspection.is_struck or (latest and latest.pk > letter.pk):
        return None
    return restate(letter, repair=str(repair), due=date_and_time(repair.due_at), through=day_of(repair.due_at))


@checked("duty_dated")
def date_of_a_duty(letter: Letter, now: datetime) -> Text | None:
    if not (duty := letter.subject(Duty)):
        return if_from_before(letter)
    superseded = letter != Letter.objects.about(duty).filter(kind=letter.kind).last()
    return None if duty.done_on or superseded else restate(letter, duty=str(duty), due_on=duty.due_on)


@checked("log_required")
def log_required(letter: Letter, now: datetime) -> Text | None:
    return restate(letter) if site_of(letter.case, now).owes_log else None


@when_sent("log_required")
def start_the_log(letter: Letter, *, on: date, actor: User | None, now: datetime) -> None:
    _logged_under(letter).filter(log_from__lt=on).update(log_from=on)


@when_redated("log_required")
def move_the_log(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    _logged_under(letter).filter(log_from=was).update(log_from=letter.sent_on or was)


def _logged_under(letter: Letter) -> QuerySet[Work]:
    return Work.objects.filter(pk__in=letter.subjects.filter(model=Work._meta.label_lower).values("key"))


@checked("notice_points")
def notice_points(letter: Letter, now: datetime) -> Text | None:
    permit = _open_permit(letter)
    if not permit or letter != permit.letters_of(letter.kind).last() or not permit.notice_points.exists():
        return None
    return restate(letter, steps=points_table(permit))


@checked("engineer_waiver")
def waiver(letter: Letter, now: datetime) -> Text | None:
    permit, in_whole = _open_permit(letter), letter.facts is not None and not letter.facts["part"]
    return restate(letter) if permit and (permit.engineer_waived or not in_whole) else None


@checked("stabilized", "not_stabilized")
def stabilization(letter: Letter, now: datetime) -> Text | None:
    permit = _open_permit(letter)
    if not permit or not (work := permit.stretches.last()):
        return None
    if letter.kind == "stabilized":
        return restate(letter, on=work.stabilized_on) if work.stabilized_on else None
    return restate(letter) if work.resumed and span_of(work).last > day_of(now) else None


@checked("removal")
def removal(letter: Letter, now: datetime) -> Text | None:
    if not (permit := _open_permit(letter)):
        return None
    duty = permit.site_duties.filter(kind=REMOVAL).last() if letter.facts is None else letter.subject(Duty)
    return restate(letter) if duty and not duty.done_on else None


def _open_permit(letter: Letter) -> Permit | None:
    permit = letter.subject(Permit)
    return permit if permit and permit.is_open else None
