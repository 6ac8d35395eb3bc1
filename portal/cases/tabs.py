"""The one row of tabs on a case, its applications and its permits. A tab with nothing to show or do is absent."""

from typing import Any, NamedTuple

from django.db.models import Exists, Manager, QuerySet
from django.urls import reverse

from cases.models import Case
from office.standing import statuses
from office.standing.shapes import Item, Standing
from ordinance.review import Kind
from portal.shared.rules import Can
from reviews.design.record import KINDS_WITH_A_DESIGN
from reviews.kinds import KINDS
from reviews.models import Application
from reviews.models.application import OPEN

_OPEN = {each.key for each in statuses.OPEN}
_OF_A_REVIEW = ("marks", "comments", "design")


class Tab(NamedTuple):
    label: str
    url: str
    is_current: bool


def tabs_of(case: Case, standing: Standing, can: Can, current: str, record: Any = None) -> list[Tab]:
    """`current` is the name of the tab's URL, and `record` is the application or permit that the page is about."""
    applications = [each for each in standing.items if not each.is_permit]
    permits = [each for each in standing.items if each.is_permit]
    application, permit = _chosen(applications, standing, record), _chosen(permits, standing, record)
    reviewing = application if application and can.staff and application.state in OPEN else None
    kind = _kind_of(reviewing, record) if reviewing else None
    if current in _OF_A_REVIEW and not reviewing:
        current = "application"
    built = [each for each in permits if each.about.model == "permits.Permit" and each.state != statuses.VOID.key]
    is_live = any(each.state != statuses.TERMINATED.key for each in built)
    takes_money = can.desk and not case.publicly_funded
    to_do = {
        "assurance": takes_money and (built or kind == Kind.PERMIT),
        "enforcement": can.staff and is_live,
        "fees": takes_money,
    }
    has = {tab for tab, wanted in to_do.items() if wanted}
    has |= _with_records(case, can, but=has)

    on_case, on_review = [case.number], [reviewing.about.pk] if reviewing else []
    every: list[tuple[str, str, Item | list[Any] | None, object]] = [
        ("case", "Overview", on_case, True),
        ("application", "Review" if reviewing else "Application", application, True),
        ("marks", "Checklist", on_review, kind and KINDS[kind].has_legal_clock),
        ("comments", "Plans and comments", on_review, True),
        ("design", "Design summary", on_review, kind in KINDS_WITH_A_DESIGN),
        ("permit", "Permit", permit, True),
        ("construction", "Construction", on_case, built),
        ("assurances", "Assurance", on_case, "assurance" in has),
        ("case_practices", "Ponds", on_case, "ponds" in has),
        ("case_enforcement", "Enforcement", on_case, "enforcement" in has),
        ("account", "Fees", on_case, "fees" in has),
        ("case_documents", "Documents", on_case, case.opened_on),
        ("people", "People", on_case, True),
    ]
    return [
        Tab(label, about.path if isinstance(about, Item) else reverse(name, args=about), name == current)
        for name, label, about, is_wanted in every
        if about and (is_wanted or name == current)
    ]


def _chosen(items: list[Item], standing: Standing, record: Any) -> Item | None:
    """Of several, the page's own, or else the most pressing that is open, or else the latest that was not given up."""
    given_up = (statuses.WITHDRAWN.key, statuses.VOID.key)
    own = [each for each in items if record and each.path == record.get_absolute_url()]
    still_open = [each for each in standing.shown if each in items and each.status.key in _OPEN]
    latest = sorted(items, key=lambda each: each.state not in given_up)[-1:]
    return next(iter([*own, *still_open, *latest]), None)


def _kind_of(item: Item, record: Any) -> str:
    if isinstance(record, Application) and record.pk == item.about.pk:
        return record.kind
    return Application.objects.values_list("kind", flat=True).get(pk=item.about.pk)


def _with_records(case: Case, can: Can, *, but: set[str]) -> set[str]:
    """Which of the other tabs have anything to show, in one query."""
    signs: dict[str, list[Manager[Any] | QuerySet[Any]]] = {
        "assurance": [case.cost_estimates, case.assurances, case.permits.filter(assurance_cents__gt=0)],
        "ponds": [
            case.permits.filter(has_stormwater_plan=True),
            case.practices,
            case.agreements,
            case.special_charges,
            case.practices_repaired,
        ],
        "enforcement": [case.violations, case.appeals, *([case.complaints] if can.staff else [])],
        "fees": [case.account],
    }
    asked = [(tab, Exists(rows.all())) for tab, sets in signs.items() if tab not in but for rows in sets]
    found = Case.objects.values_list(*(exists for _, exists in asked)).get(pk=case.pk)
    return {tab for (tab, _), exists in zip(asked, found, strict=True) if exists}
