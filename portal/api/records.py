"""Read access to cases, permits, deadlines and BMPs, for whoever could see them on the pages."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, cast

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja import Query, Router
from ninja.security import HttpBearer
from pydantic import AfterValidator, BaseModel, Field

from accounts.models import User
from cases import clock
from office.accounts import api_tokens
from office.standing.reading import Lists
from office.standing.statuses import Status
from portal.api import describing, due, shapes
from portal.shared.lists import matching, statuses, terms
from portal.shared.lists.visible import readable_cases


class Token(HttpBearer):
    """Nothing here writes, so a signed-in browser may read without one. A token that is sent must be good."""

    def __call__(self, request: HttpRequest) -> Any:
        if "Authorization" not in request.headers and request.user.is_authenticated:
            return request.user
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return api_tokens.use(token, clock.now())


router = Router(auth=Token(), tags=["Records"])


def _one_of(table: dict[str, Status]) -> Any:
    def check(key: str) -> str:
        if key and key not in table:
            raise ValueError(f"give one of {', '.join(table)}")
        return key

    return AfterValidator(check)


Words = Annotated[str, Field(max_length=terms.LONGEST, description="A name, address, tax key or number.")]
CaseNumber = Annotated[str, Field(pattern=r"^[\w-]*$", description="A case's number.")]


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(50, ge=1, le=200)


class CaseQuery(Paging):
    q: Words = ""
    status: Annotated[str, _one_of(statuses.CASES)] = Field("", description=shapes.status_keys(statuses.CASES))


class PermitQuery(Paging):
    q: Words = ""
    status: Annotated[str, _one_of(statuses.PERMITS)] = Field("", description=shapes.status_keys(statuses.PERMITS))
    case: CaseNumber = ""


class BmpQuery(Paging):
    q: Words = ""
    status: Annotated[str, _one_of(statuses.BMPS)] = Field("", description=shapes.status_keys(statuses.BMPS))
    case: CaseNumber = ""


class DeadlineQuery(Paging):
    kind: shapes.DeadlineKind | None = None
    case: CaseNumber = ""
    through: date | None = Field(None, description="The last due date to list.")


def _reader(request: HttpRequest) -> User:
    return cast(User, request.auth)  # type: ignore[attr-defined]


def _given(**lookups: str) -> dict[str, str]:
    return {name: value for name, value in lookups.items() if value}


def _page(request: HttpRequest, rows: Any, asked: Paging, describe: Callable[[list[Any]], Any]) -> dict[str, Any]:
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    end, following = asked.page * asked.page_size, request.GET.copy()
    following["page"] = str(asked.page + 1)
    return {
        "count": count,
        "next": f"{request.path}?{following.urlencode()}" if end < count else None,
        "items": describe(list(rows[end - asked.page_size : end])),
    }


def _one(rows: QuerySet[Any], number: str) -> Any:
    if "\0" in number or not (found := rows.filter(number=number).first()):  # PostgreSQL refuses a NUL.
        raise Http404
    return found


@router.get("/cases", response=shapes.CasePage, url_name="cases")
def list_cases(request: HttpRequest, asked: Query[CaseQuery]) -> dict[str, Any]:
    """Cases, in the order that they were made. Drafts are left out."""
    lists = Lists(clock.now())
    wanted = matching.cases_matching(asked.q), statuses.case_with_status(asked.status, lists)
    cases = describing.cases_for(_reader(request)).filter(*wanted)
    return _page(request, cases, asked, lambda rows: describing.case_records(rows, lists.now))


@router.get("/cases/{number}", response=shapes.CaseRecord, url_name="case")
def one_case(request: HttpRequest, number: str) -> shapes.CaseRecord:
    """One case, with its applications."""
    return describing.case_records([_one(describing.cases_for(_reader(request)), number)], clock.now())[0]


@router.get("/permits", response=shapes.PermitPage, url_name="permits")
def list_permits(request: HttpRequest, asked: Query[PermitQuery]) -> dict[str, Any]:
    """Permits, in the order that they were made."""
    lists = Lists(clock.now())
    wanted = matching.rows_matching(asked.q, "number"), statuses.permit_with_status(asked.status, lists)
    permits = describing.permits_for(_reader(request)).filter(*wanted, **_given(case__number=asked.case))
    return _page(request, permits, asked, lambda rows: describing.permit_records(rows, lists.now))


@router.get("/permits/{number}", response=shapes.PermitRecord, url_name="permit")
def one_permit(request: HttpRequest, number: str) -> shapes.PermitRecord:
    """One permit."""
    return describing.permit_records([_one(describing.permits_for(_reader(request)), number)], clock.now())[0]


@router.get("/deadlines", response=shapes.DeadlinePage, url_name="deadlines")
def list_deadlines(request: HttpRequest, asked: Query[DeadlineQuery]) -> dict[str, Any]:
    """Dates that are running or overdue, soonest first."""
    cases = readable_cases(_reader(request)).filter(**_given(number=asked.case))
    found = [
        each
        for each in due.deadlines(cases, clock.now(), _reader(request))
        if asked.kind in (None, each.kind) and each.due_on <= (asked.through or date.max)
    ]
    return _page(request, found, asked, lambda each: each)


@router.get("/bmps", response=shapes.BmpPage, url_name="bmps")
def list_bmps(request: HttpRequest, asked: Query[BmpQuery]) -> dict[str, Any]:
    """Permanent stormwater practices, in the order that they were listed."""
    bmps = describing.bmps_for(_reader(request), clock.today()).filter(
        matching.rows_matching(asked.q, "number", "name"), **_given(status=asked.status, case__number=asked.case)
    )
    return _page(request, bmps, asked, lambda rows: list(map(describing.bmp_record, rows)))


@router.get("/bmps/{number}", response=shapes.BmpRecord, url_name="bmp")
def one_bmp(request: HttpRequest, number: str) -> shapes.BmpRecord:
    """One permanent stormwater practice."""
    return describing.bmp_record(_one(describing.bmps_for(_reader(request), clock.today()), number))
