"""Reads the records that a user may see, in a fixed number of queries, and puts them in the API's shapes."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db.models import Prefetch, Q, QuerySet

from accounts.models import Role, User
from cases.models import Case
from office.standing.reading import standings_for
from office.standing.shapes import Item, Standing
from ordinance.working_days import ONE_DAY
from permits.models import Permit
from portal.api.shapes import ApplicationRecord, BmpRecord, CaseRecord, Location, PermitRecord
from portal.shared.lists import statuses
from portal.shared.lists.visible import owner_of, readable, readable_cases, tax_keys_of, with_land, with_owner
from reviews.models import Application


def cases_for(user: User) -> QuerySet[Case]:
    filed = Prefetch("applications", Application.objects.exclude(submission=None).select_related("period"))
    cases = readable_cases(user).select_related("parent").order_by("pk")
    return cases.prefetch_related(with_land(), with_owner(), filed, "permits", "pins")


def permits_for(user: User) -> QuerySet[Permit]:
    # No draft has a permit, so staff's can be counted without reading their cases.
    theirs = Q() if user.holds(*Role) else readable(user, "case__")
    return Permit.objects.filter(theirs).select_related("case")


def bmps_for(user: User, today: date) -> QuerySet[Any]:
    bmps = statuses.bmps_as_of(today).filter(readable(user, "case__")).select_related("case", "permit")
    return bmps.prefetch_related(with_land("case__"), "case__pins", "responsibilities")


def _same(record: Any, names: str) -> dict[str, Any]:
    return {"path": record.get_absolute_url(), **{name: getattr(record, name) for name in names.split()}}


def _location(case: Any, number: str) -> Location | None:
    pins = {pin.marks: Location(latitude=pin.latitude, longitude=pin.longitude) for pin in case.pins.all()}
    return pins.get(number) or pins.get(case.number)


def _application(application: Application, item: Item) -> ApplicationRecord:
    lapsed_unrecorded = item.state != application.state
    return ApplicationRecord(
        **_same(application, "kind received_on"),
        status=item.state,
        due_on=application.clock.due_on if item.state == Application.State.IN_REVIEW else None,
        decided_on=application.clock.due_on + ONE_DAY if lapsed_unrecorded else application.decided_on,
    )


def case_records(cases: Sequence[Case], now: datetime) -> list[CaseRecord]:
    standings = standings_for((case.pk for case in cases), now)
    return [_case(case, standings[case.pk]) for case in cases]


def _case(case: Case, standing: Standing) -> CaseRecord:
    return CaseRecord(
        **_same(case, "number name address right_of_way publicly_funded opened_on"),
        status=standing.status.key,
        may_work=standing.may_work,
        tax_keys=tax_keys_of(case),
        location=_location(case, case.number),
        landowner=owner_of(case),
        parent=case.parent.number if case.parent else None,
        applications=[_application(each, standing.item(each)) for each in case.applications.all()],
        permits=[permit.number for permit in case.permits.all()],
    )


def permit_records(permits: Sequence[Permit], now: datetime) -> list[PermitRecord]:
    standings = standings_for((permit.case_id for permit in permits), now)
    return [_permit(permit, standings[permit.case_id].item(permit)) for permit in permits]


def _permit(permit: Permit, item: Item) -> PermitRecord:
    return PermitRecord(
        **_same(permit, "number deemed phase work has_stormwater_plan assurance_cents"),
        **{name: getattr(permit, name) for name in ("approved_on", "issued_on", "expires_on", "ended_on")},
        case=permit.case.number,
        status=item.state,
        standing=item.status.key,
        may_work=item.may_work,
        explanation=item.text,
    )


def bmp_record(bmp: Any) -> BmpRecord:
    return BmpRecord(
        **_same(bmp, "number name kind status drainage_sq_ft next_inspection_on"),
        case=bmp.case.number,
        permit=bmp.permit and bmp.permit.number,
        where=bmp.location,
        tax_keys=bmp.tax_keys or tax_keys_of(bmp.case),
        location=_location(bmp.case, bmp.number),
        responsible=bmp.responsible and bmp.responsible.name,
    )
