"""The public calculators: JSON in and out, no login, nothing stored."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja.errors import AuthenticationError, HttpError, Throttled
from ninja.throttling import BaseThrottle
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool

from accounts import rate_limits
from cases.calendar import office_calendar
from cases.clock import day_of
from cases.formatting import count, long_date
from cases.law import law
from cases.parsing import LARGEST
from ordinance.design.rows import not_a_flag
from ordinance.project import Activity, LandDivision, Project
from ordinance.screening import Need, screen
from ordinance.working_days import WorkingCalendar
from portal.api.refusals import DescribedApi
from portal.shared import throttle

# Its own page of documentation would load from another site, so `portal.finding.api_docs` writes one.
api = DescribedApi(title="Stormdesk", version="1", urls_namespace="api", docs_url=None)

_YEARS = range(1950, 2096)


class Limited(BaseThrottle):
    def __init__(self, limit: rate_limits.Limit = rate_limits.CALCULATIONS) -> None:
        self.limit = limit

    def allow_request(self, request: HttpRequest) -> bool:
        try:
            throttle.spend_for_address(request, self.limit)
        except rate_limits.TooMany:
            return False
        return True


@api.exception_handler(Throttled)
def _too_many(request: HttpRequest, error: Throttled) -> HttpResponse:
    return api.create_response(request, {"detail": str(throttle.refusal_of(request))}, status=429)


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    problem = {"type": "json_invalid", "loc": ["body"], "msg": "Send a JSON object."}
    return api.create_response(request, {"detail": [problem]}, status=422)


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    detail = f"Send up to {settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 1024 / 1024:g} MB of JSON."
    return api.create_response(request, {"detail": detail}, status=413)


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = (
        "Send a token that has not been revoked, in the header “Authorization: Bearer TOKEN”. "
        "A member of staff's token is paused while they have yet to set up required two-factor sign-in."
    )
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


def _office_date(value: Any) -> date:
    """A date as given, or the office's date at a time with its offset."""
    if not isinstance(value, str):
        raise ValueError("give a date like 2027-03-01, or a time like 2027-03-01T23:30:00-06:00")
    if len(value) <= len("2027-03-01"):
        return date.fromisoformat(value)
    moment = datetime.fromisoformat(value)
    if moment.tzinfo is None:
        raise ValueError("give the time's offset, like 2027-03-01T23:30:00-06:00")
    return day_of(moment) if moment.year in _YEARS else moment.date()


def _in_range(day: date) -> date:
    if day.year not in _YEARS:
        raise ValueError(f"give a year from {_YEARS[0]} to {_YEARS[-1]}")
    return day


Quantity = Annotated[
    Decimal, BeforeValidator(not_a_flag), Field(ge=0, le=LARGEST), AfterValidator(lambda n: round(n, 15))
]
OfficeDate = Annotated[date, BeforeValidator(_office_date), AfterValidator(_in_range)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Reason(BaseModel):
    section: str
    text: str


class DeadlineQuestion(Question):
    received: OfficeDate
    working_days: Annotated[int, BeforeValidator(not_a_flag), Field(ge=0, le=1000)]
    holidays: Annotated[list[OfficeDate], Field(max_length=2000)] | None = None


class Deadline(BaseModel):
    received: date
    due: date
    reasons: list[Reason]


class ScreenQuestion(Question):
    disturbed_sq_ft: Quantity = Decimal(0)
    excavation_cu_yd: Quantity = Decimal(0)
    fill_cu_yd: Quantity = Decimal(0)
    linear_ft: Quantity = Decimal(0)
    new_impervious_sq_ft: Quantity = Decimal(0)
    other_impervious_sq_ft: Quantity = Decimal(0)
    built_since_1998_sq_ft: Quantity = Decimal(0)
    new_road: StrictBool = False
    bmp_maintenance: StrictBool = False
    publicly_funded: StrictBool = False
    land_division: LandDivision = LandDivision.NONE
    activity: Activity = Activity.GENERAL


class Screen(BaseModel):
    permit_required: bool
    erosion_control: bool
    stormwater_management: bool
    preliminary_letter: bool
    certification: bool
    fee_exempt: bool
    review_working_days: int | None
    reasons: list[Reason]


@api.post("/deadline", response=Deadline, url_name="deadline", throttle=Limited())
def deadline(request: HttpRequest, question: DeadlineQuestion) -> Deadline:
    """The last day of a period of working days."""
    received, days = question.received, question.working_days
    if question.holidays is None:
        calendar = office_calendar(received, years_ahead=2 + days // 40)  # Enough for an office open one day a week.
    else:
        calendar = WorkingCalendar(dict.fromkeys(question.holidays, "holiday"))
    due = calendar.add_working_days(received, days)
    counted = f"The day of receipt is not counted. The last of {count(days, 'working day')} is {long_date(due)}."
    reasons = [Reason(section=law().cite("review"), text=counted)]
    reasons += [
        Reason(section=law().cite("working_day"), text=f"{long_date(day)} is not a working day ({name}).")
        for day, name in calendar.holidays_between(received, due).items()
    ]
    return Deadline(received=received, due=due, reasons=reasons)


@api.post("/screen", response=Screen, url_name="screen", throttle=Limited())
def screen_project(request: HttpRequest, question: ScreenQuestion) -> Screen:
    """What the ordinance requires of a project, and why."""
    found = screen(Project(**dict(question)), law())
    return Screen(
        permit_required=found.permit_required,
        **{need.value: found.needs(need) for need in Need},
        fee_exempt=found.fee_exempt,
        review_working_days=found.review_working_days,
        reasons=[Reason(section=reason.section, text=reason.text) for reason in found.reasons],
    )
