"""Repairs that an inspection calls for, and longer time for weather (195-8A(8))."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time

from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases import outbox
from cases.access import FIELD, Who
from cases.clock import day_of
from cases.formatting import date_and_time, long_date
from cases.letters.issuing import issue
from cases.models import Document, Letter
from cases.timeline import record
from permits import unlikely_entries
from permits.letters.construction import about, say
from permits.models.construction import Repair
from permits.services.construction.guards import HOLDER_OR_FIELD, on_site, tell_staff, true_moment
from permits.services.construction.log import check_photos


def complete(
    repair: Repair,
    *,
    note: str,
    at: datetime | None = None,
    photos: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> None:
    HOLDER_OR_FIELD.require(actor, repair.case)
    check_photos(photos)
    with _open(repair, actor, now, HOLDER_OR_FIELD) as repair:
        require_text(note, "Say what was done.", field="note")
        repair.done_at, repair.done_note, repair.time_asked = true_time_done(repair, at, now), note, ""
        repair.save()
        repair.photos.set(photos)
        summary = f"Repair done{' late' if repair.was_late else ''}: {repair.practice.lower()}"
        on = day_of(repair.done_at)
        record(
            repair.case, "repaired", summary, detail=note, documents=photos, actor=actor, now=now, on=on, shared=True
        )
        outbox.take_back(overdue_key(repair))


def ask_for_time(repair: Repair, *, weather: str, actor: User, now: datetime) -> None:
    """Asking moves nothing: only the office can allow longer."""
    with _open(repair, actor, now, HOLDER_OR_FIELD) as repair:
        require_text(weather, "Say how the weather stands in the way.", field="weather")
        repair.time_asked = weather
        repair.save()
        summary = f"More time asked for a repair: {repair.practice.lower()}"
        record(repair.case, "repair_time_asked", summary, detail=weather, actor=actor, now=now, shared=True)
        text = say("site_news", **about(repair.case), news=summary, detail=weather)
        tell_staff(repair.case, text, now=now, but=actor)


def extend(
    repair: Repair, *, through: date, reason: str, confirmed: bool = False, actor: User, now: datetime
) -> Letter:
    with _open(repair, actor, now, FIELD) as repair:
        require_text(reason, "Name the weather. It is the only ground for more time.", field="reason")
        due_at = datetime.combine(through, time(23, 59, 59), timezone.get_current_timezone())
        if due_at <= repair.due_at:
            raise Refused(f"The repair is already allowed until {date_and_time(repair.due_at)}", field="through")
        ask_once(
            unlikely_entries.far_off("The repair's last day", through, day_of(now), unlikely_entries.MONTH),
            confirmed=confirmed,
        )
        repair.due_at, repair.weather, repair.time_asked = due_at, reason, ""
        repair.save()
        summary = f"Repair allowed through {long_date(through)} for weather: {repair.practice.lower()}"
        record(repair.case, "repair_extended", summary, detail=reason, actor=actor, now=now, shared=True)
        outbox.take_back(overdue_key(repair))
        text = say("repair_extended", repair=str(repair), through=through, reason=reason)
        return issue(repair.case, text, about=[repair], actor=actor, now=now)


def refuse_time(repair: Repair, *, reason: str, actor: User, now: datetime) -> Letter:
    with _open(repair, actor, now, FIELD) as repair:
        if not repair.time_asked:
            raise Refused("Nobody is waiting for an answer about more time.")
        require_text(reason, "Give the reason.", field="reason")
        repair.time_asked = ""
        repair.save()
        summary = f"More time refused for a repair: {repair.practice.lower()}"
        record(repair.case, "repair_time_refused", summary, detail=reason, actor=actor, now=now, shared=True)
        text = say("repair_time_refused", repair=str(repair), due=date_and_time(repair.due_at), reason=reason)
        return issue(repair.case, text, about=[repair], actor=actor, now=now)


def true_time_done(repair: Repair, at: datetime | None, now: datetime) -> datetime:
    at, found_at = true_moment(at, now, field="day"), repair.inspection.inspected_at
    if at < found_at.replace(second=0, microsecond=0):
        raise Refused(f"The need for it was not found until {date_and_time(found_at)}", field="day")
    return at


def overdue_key(repair: Repair) -> str:
    return f"repair-overdue:{repair.pk}:"


@contextmanager
def _open(repair: Repair, actor: User, now: datetime, needs: Who) -> Iterator[Repair]:
    with on_site(repair.case, actor=actor, now=now, needs=needs):
        repair = Repair.objects.select_related("inspection__strike", "inspection__case").get(pk=repair.pk)
        if repair.done_at:
            raise Refused(f"This repair was recorded as done on {long_date(repair.done_at)}.")
        if repair.inspection.is_struck:
            raise Refused("The entry that called for this repair has been struck.")
        yield repair
