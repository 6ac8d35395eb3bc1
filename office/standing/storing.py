"""Keeps the stored standings: rewritten with each change to a case, and marked stale by what bears on many."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from pydantic import TypeAdapter

from cases.models import Case
from office.standing import statuses
from office.standing.facts import Time
from office.standing.placing import Place, placed
from office.standing.shapes import Item, Standing
from office.standing.tables import LONG_AGO, ApplicationStanding, PermitStanding, StoredStanding, StoredTask
from office.standing.working_out import standing_of
from permits.models import Permit
from reviews.models import Application

log = logging.getLogger(__name__)
CONTENT = TypeAdapter(Standing)
_ROOMS = ("cases", "enforcement", "office", "ordinance", "permits", "reviews")
_put_off: ContextVar[bool] = ContextVar("put_off", default=False)


@cache
def edition() -> str:
    """Of the code and its words, so that no release shows what another one worked out."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(each for room in _ROOMS for each in (root / room).rglob("*") if each.suffix in (".py", ".toml")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def stale(now: datetime) -> QuerySet[StoredStanding]:
    return StoredStanding.objects.filter(pk__in=stale_keys(now))


def stale_keys(now: datetime) -> QuerySet[StoredStanding, int]:
    """Of the rows that lists must not believe. Each condition is a short range of an index."""
    ways = (Q(good_until__lte=now), Q(worked_at__gt=now), Q(is_busy=True) & ~Q(edition=edition()))
    keys = StoredStanding.objects.values_list("pk", flat=True)
    first, *others = (keys.filter(way) for way in ways)
    return first.union(*others, all=True)


def is_current(row: StoredStanding, now: datetime) -> bool:
    return row.edition == edition() and row.worked_at <= now and (row.good_until is None or now < row.good_until)


@contextmanager
def put_off() -> Iterator[None]:
    """For bulk work: a change only marks its case's row stale, and the sweep leaves it so. Readers stay right."""
    before = _put_off.set(True)
    try:
        yield
    finally:
        _put_off.reset(before)


def follow_change(case_id: int, now: datetime) -> None:
    if _put_off.get():
        StoredStanding.objects.filter(pk=case_id).update(good_until=LONG_AGO)
    else:
        _store(case_id, now)


def catch_up(now: datetime) -> int:
    """The sweep's share. Returns how many cases failed."""
    return 0 if _put_off.get() else store_stale(now)


def store_stale(now: datetime, *, most_quiet: int = 200) -> int:
    """Returns how many cases failed. One broken case must not hold up the others.

    Quiet cases of another edition go a few at a time, so that twenty years of them hold up neither an upgrade nor the
    sweep. Meanwhile lists go by their old status, and their own pages work them out.
    """
    failures, rows = 0, StoredStanding.objects.values_list("pk", flat=True)
    quiet = rows.filter(Q(edition__lt=edition()) | Q(edition__gt=edition()))[:most_quiet]  # "Not equal" uses no index.
    for case_id in dict.fromkeys([*stale(now).order_by("-is_busy", "-pk").values_list("pk", flat=True), *quiet]):
        try:
            with transaction.atomic():
                _store(case_id, now)
        except Exception:
            log.exception("The standing of case %s could not be worked out", case_id)
            failures += 1
    return failures


def outdate_sites() -> None:
    outdate(Q(stored_standing__rank__lte=statuses.RANK[statuses.LIVE_PERMIT[-1].key]))


def outdate_busy() -> None:
    outdate(Q(stored_standing__is_busy=True))


def outdate_all() -> None:
    """As after an upgrade."""
    StoredStanding.objects.update(edition="")


@transaction.atomic
def outdate(which: Q) -> None:
    """It waits for each case's lock, so that a save under way cannot store what it worked out before this."""
    cases = Case.objects.filter(which).select_for_update(of=["self"]).order_by("pk")
    StoredStanding.objects.filter(pk__in=list(cases.values_list("pk", flat=True))).update(good_until=LONG_AGO)


def columns_of_case(standing: Standing) -> dict[str, Any]:
    return {"status": standing.status.key, "rank": statuses.RANK[standing.status.key]}


def columns_of_permit(item: Item) -> dict[str, Any]:
    return {**columns_of_application(item), "rank": statuses.RANK[item.status.key], "may_work": item.may_work}


def columns_of_application(item: Item) -> dict[str, Any]:
    return {"state": str(item.state), "status": item.status.key}


def _store(case_id: int, now: datetime) -> None:
    case = Case.objects.select_for_update().get(pk=case_id)
    standing, old = standing_of(case, now), StoredStanding.objects.filter(pk=case_id).first()
    content = CONTENT.dump_json(standing).decode()
    if old and old.content == content and is_current(old, now):
        return
    time = Time(now)
    time.changes_at(standing.changes_at)
    tasks = [placed(each, time) for each in standing.for_staff().tasks] if case.opened_on else []
    StoredStanding(
        case_id=case_id,
        **columns_of_case(standing),
        is_busy=standing.status in statuses.OPEN or any(each.place != Place.LATER for each in tasks),
        is_suspected=bool(standing.suspicions),
        content=content,
        edition=edition(),
        worked_at=now,
        good_until=time.next_change,
    ).save()
    for table in (StoredTask, PermitStanding, ApplicationStanding):
        table.objects.filter(case=case_id).delete()
    StoredTask.objects.bulk_create(
        StoredTask(
            case_id=case_id,
            key=each.task.key,
            place=each.place,
            order=each.order,
            for_all=each.for_all,
            assignee=each.task.assignee,
        )
        for each in tasks
    )
    PermitStanding.objects.bulk_create(
        PermitStanding(permit_id=pk, case_id=case_id, **columns_of_permit(each))
        for pk, each in standing.items_of(Permit).items()
    )
    ApplicationStanding.objects.bulk_create(
        ApplicationStanding(application_id=pk, case_id=case_id, **columns_of_application(each))
        for pk, each in standing.items_of(Application).items()
    )
