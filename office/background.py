"""Background work. The embedded scheduler, Celery and `stormdesk sweep` all call these, and repeats do no harm."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeVar

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Model, Q
from django.utils import timezone

from accounts import rate_limits
from cases import clock
from cases.models import Case, Office
from cases.restore_pause import is_held
from enforcement.services import reminders as enforcement_reminders
from office.backup import routine
from office.imports.jobs import finish_those_cut_short
from office.mail import digest, postman
from office.models import JobRun
from office.standing import storing
from office.tidying import routine as tidying
from permits.models import Permit
from permits.services.assurances import reminders as assurance_reminders
from permits.services.bmps import reminders as bmp_reminders
from permits.services.construction import reminders as construction_reminders
from reviews.models import Application
from reviews.services import expiry_watch
from reviews.services.lapses import settle
from reviews.services.staff_notices import remind

log = logging.getLogger(__name__)
Row = TypeVar("Row", bound=Model)

# Each names the cases that may need a dated notice today, and attends to one case at a time.
WATCHES = (expiry_watch, construction_reminders, assurance_reminders, bmp_reminders, enforcement_reminders)

SWEEP_EVERY = timedelta(minutes=1)
STALLED_AFTER = timedelta(minutes=15)


def sweep(now: datetime | None = None) -> int:
    """Records what the date has brought about and queues reminders. Returns how many cases failed."""
    Office.load()  # A worker outlives a change to the town's parameters.
    now = now or clock.now()
    failures = 0 if is_held() else _attend_to_dates(now)
    failures += storing.catch_up(now)
    failures += 0 if is_held() else _each(digest.readers_due(now), digest.gather_for, now)
    if not is_held():  # Its rows take case numbers, and those given out since the backup are not skipped yet.
        finish_those_cut_short()
    rate_limits.forget_old()
    SessionStore.clear_expired()
    if not failures:
        JobRun.objects.update_or_create(name="sweep", defaults={"finished_at": timezone.now()})
    if not is_held() and tidying.is_due():
        tidy(now)
    return failures


def tidy(now: datetime) -> None:
    """A store that is down must not hold up the mail, which goes next."""
    try:
        tidying.tidy(now)
    except OSError as error:
        log.warning("Old uploads were not all cleared, and will be tried tomorrow: %s", error)


def drain_outbox(now: datetime | None = None) -> int:
    Office.load()
    sent = 0 if is_held() else postman.send_unless_busy(now or clock.now())
    postman.render_letters()
    return sent


def back_up_if_due() -> None:
    routine.attend()


def sweep_is_older_than(age: timedelta) -> bool:
    return not JobRun.objects.filter(name="sweep", finished_at__gt=timezone.now() - age).exists()


def _attend_to_dates(now: datetime) -> int:
    today = clock.day_of(now)
    lapsed, expired = Application.objects.past_due(today), Permit.objects.past_expiry(today)
    cases = Case.objects.filter(Q(pk__in=lapsed.values("case")) | Q(pk__in=expired.values("case")))
    running = Application.objects.filter(state=Application.State.IN_REVIEW).select_related("case")
    failures = _each(list(cases), settle, now) + _each(list(running), remind, now)
    for watch in WATCHES:
        failures += _each(list(watch.cases_due(today)), watch.attend, now)
    return failures


def _each(rows: list[Row], work: Callable[[Row, datetime], None], now: datetime) -> int:
    """One broken case must not hold up the others."""
    failures = 0
    for row in rows:
        try:
            work(row, now)
        except Exception:
            log.exception("The sweep failed on %r", row)
            failures += 1
    return failures
