"""Every date that is still running, whoever must meet it. Today, the calendar feed and the API all read these."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from cases.clock import day_of
from cases.models import Case
from cases.together import Found, Reads, together
from enforcement.models import Action, Appeal, Citation, Order
from enforcement.models.violation import OPEN
from permits.models import Assurance, Permit
from permits.models.practices import Practice, UpkeepNotice
from permits.site.outstanding import open_duties, open_repairs
from permits.site.schedule import schedule_reads, schedules_in
from portal.assurances.pages import tab_of
from portal.construction.site import site_url
from reviews.models import Application


class Kind(StrEnum):
    REVIEW = "review"
    PERMIT_EXPIRY = "permit_expiry"
    ASSURANCE_EXPIRY = "assurance_expiry"
    WEEKLY_INSPECTION = "weekly_inspection"
    RAIN_INSPECTION = "rain_inspection"
    SITE_REPAIR = "site_repair"
    SITE_DUTY = "site_duty"
    BMP_INSPECTION = "bmp_inspection"
    BMP_NOTICE = "bmp_notice"
    REMEDIAL_ACTION = "remedial_action"
    ORDER = "order"
    HEARING = "hearing"
    COURT_DATE = "court_date"


SITE_INSPECTIONS = frozenset({Kind.WEEKLY_INSPECTION, Kind.RAIN_INSPECTION})


@dataclass(frozen=True)
class Deadline:
    kind: Kind
    record: Model
    when: date | datetime
    case: Case
    what: str
    path: str
    stayed: bool = False  # By an appeal. It binds again if the stay ends.

    @property
    def day(self) -> date:
        return day_of(self.when) if isinstance(self.when, datetime) else self.when


@dataclass(frozen=True)
class _Source:
    rows: Callable[[date], QuerySet[Any]]
    case: str
    when: str
    what: Callable[[Any], str]
    path: Callable[[Any], str] = lambda each: each.get_absolute_url()


def _reviews(today: date) -> QuerySet[Application]:
    """One whose day has passed is settled by law, recorded or not. The office's own targets stay until they are met."""
    running = Application.objects.filter(state=Application.State.IN_REVIEW).select_related("period")
    return running.exclude(pk__in=Application.objects.past_due(today).values("pk"))


def _actions(today: date) -> QuerySet[Action]:
    binding = Action.objects.overdue(date.max).filter(pk=OuterRef("pk"))
    return Action.objects.outstanding().annotate(stayed=~Exists(binding))


_SOURCES = {
    Kind.REVIEW: _Source(
        _reviews,
        "case",
        "period__due_on",
        lambda each: f"{'Review due' if each.has_legal_clock else 'Our target'}: {each.name}",
    ),
    Kind.PERMIT_EXPIRY: _Source(
        lambda today: Permit.objects.filter(state=Permit.State.ACTIVE, expires_on__gte=today),
        "case",
        "expires_on",
        lambda each: f"Permit {each.number} expires",
    ),
    Kind.ASSURANCE_EXPIRY: _Source(
        lambda today: Assurance.objects.filter(state__in=Assurance.OPEN),
        "case",
        "expires_on",
        lambda each: f"{each} expires",
        lambda each: tab_of(each.case),
    ),
    Kind.SITE_REPAIR: _Source(
        lambda today: open_repairs(),
        "inspection__case",
        "due_at",
        lambda each: f"Repair due: {each}",
        lambda each: site_url(each.case),
    ),
    Kind.SITE_DUTY: _Source(
        lambda today: open_duties(),
        "permit__case",
        "due_on",
        lambda each: f"Due on site: {each}",
        lambda each: site_url(each.case),
    ),
    Kind.BMP_INSPECTION: _Source(
        lambda today: Practice.objects.in_service(), "case", "next_inspection_on", lambda each: f"Inspect {each}"
    ),
    Kind.BMP_NOTICE: _Source(
        lambda today: UpkeepNotice.objects.filter(state=UpkeepNotice.State.WAITING),
        "practice__case",
        "due_on",
        lambda each: f"{each.title} due: {each.practice}",
        lambda each: each.practice.get_absolute_url(),
    ),
    Kind.REMEDIAL_ACTION: _Source(
        _actions,
        "violation__case",
        "due_on",
        lambda each: f"Remedial action due: {each.text}",
        lambda each: each.violation.get_absolute_url(),
    ),
    Kind.ORDER: _Source(
        lambda today: Order.objects.in_force().filter(violation__state__in=OPEN),
        "violation__case",
        "due_on",
        lambda each: f"Work due under the {each.get_kind_display().lower()}",
        lambda each: each.violation.get_absolute_url(),
    ),
    Kind.HEARING: _Source(
        lambda today: Appeal.objects.filter(state=Appeal.State.HEARING_SET),
        "case",
        "hearing_at",
        lambda each: f"Hearing on appeal {each.number}",
    ),
    Kind.COURT_DATE: _Source(
        lambda today: Citation.objects.filter(outcome=""),
        "violation__case",
        "court_at",
        lambda each: f"Court date for citation {each.number}",
        lambda each: each.violation.get_absolute_url(),
    ),
}


def deadlines(cases: QuerySet[Case], now: datetime, kinds: Collection[Kind] = tuple(Kind)) -> list[Deadline]:
    """Soonest first."""
    found = deadlines_in(together(**deadline_reads(cases, day_of(now), kinds)), now)
    return [each for each in found if each.kind in kinds]


def deadline_reads(
    cases: QuerySet[Case], today: date, kinds: Collection[Kind], between: tuple[date, date] | None = None
) -> Reads:
    """`between` is for kinds that fall due on a day, not at an hour."""
    reads: dict[str, QuerySet[Any, Any]] = {}
    for kind, source in _SOURCES.items():
        if kind in kinds:
            dated = {f"{source.when}__range": between} if between else {f"{source.when}__isnull": False}
            reads[kind.value] = (
                source.rows(today).filter(_among(cases, source.case), **dated).select_related(source.case)
            )
    if not SITE_INSPECTIONS.isdisjoint(kinds):
        reads |= schedule_reads(_among(cases, "permit__case"), today)
    return reads


def deadlines_in(found: Found, now: datetime) -> list[Deadline]:
    dates = [
        Deadline(
            kind,
            each,
            _follow(each, source.when),
            _follow(each, source.case),
            source.what(each),
            source.path(each),
            getattr(each, "stayed", False),
        )
        for kind, source in _SOURCES.items()
        for each in found.get(kind, [])
    ]
    dates += _site_inspections(found, now) if "works" in found else []
    return sorted(dates, key=lambda each: (each.day, each.case.number, each.kind, each.what))


def _site_inspections(found: Found, now: datetime) -> Iterator[Deadline]:
    """A missed one stays until the next inspection makes it up."""
    for case, schedule in schedules_in(found, now).items():
        for owed in (*schedule.behind, *schedule.due, *schedule.due_unlogged):
            if owed.rain:
                what = f"Inspect the site after {owed.rain.inches} inches of rain"
                yield Deadline(Kind.RAIN_INSPECTION, case, owed.due_at, case, what, site_url(case))
            else:
                day = day_of(owed.due_at)
                yield Deadline(Kind.WEEKLY_INSPECTION, case, day, case, "Weekly site inspection", site_url(case))


def _among(cases: QuerySet[Case], path: str) -> Q:
    """Asked of each open row, where `case__in` would list every case that the office ever had."""
    return Q(Exists(cases.filter(pk=OuterRef(path))))


def _follow(record: Any, path: str) -> Any:
    for name in path.split("__"):
        record = getattr(record, name)
    return record
