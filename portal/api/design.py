"""Runoff and the design checks, for programs: JSON in and out, no login, nothing stored."""

from dataclasses import asdict
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Router
from pydantic import AfterValidator, BaseModel, Field

from accounts import rate_limits
from cases.law import law
from ordinance.design.findings import Check, Status
from ordinance.design.opinion import BasinResult, ConduitResult, PondResult, second_opinion
from ordinance.design.summary import Summary
from ordinance.hydrology.runoff import runoff_depth
from portal.api.calculators import Limited, Quantity, Question, Reason
from reviews.design import record

router = Router()

_LONGEST_STORM_HOURS = 96
_Pairs = list[tuple[Annotated[Quantity, Field(le=_LONGEST_STORM_HOURS)], Annotated[Quantity, Field(le=1)]]]


def _a_storm(pairs: _Pairs) -> _Pairs:
    whole = pairs if pairs[0][0] == 0 else [(Decimal(0), Decimal(0)), *pairs]
    if any(later[0] <= earlier[0] for earlier, later in pairwise(whole)):
        raise ValueError("give the hours in rising order, each once")
    if any(later[1] < earlier[1] for earlier, later in pairwise(whole)):
        raise ValueError("a cumulative fraction cannot fall")
    if whole[0][1] != 0 or whole[-1][1] < Decimal("0.999"):
        raise ValueError("the cumulative fraction must run from 0 to 1")
    return whole


class RunoffQuestion(Question):
    area_acres: Quantity
    curve_number: Annotated[Quantity, Field(gt=0, le=100)]
    tc_minutes: Annotated[Quantity, Field(gt=0, le=24 * 60)]
    rain_in: Annotated[Quantity, Field(le=100)]
    distribution: Annotated[_Pairs, Field(min_length=2, max_length=6000), AfterValidator(_a_storm)] | None = None


class Runoff(BaseModel):
    runoff_in: float
    peak_cfs: float


class Peak(BaseModel):
    point: str
    years: int
    period: str
    ours_cfs: float | None
    theirs_cfs: float | None
    percent: float | None
    short_tc: bool
    worth_a_look: bool


class SecondOpinion(BaseModel):
    problems: list[str]
    peaks: list[Peak]
    basins: list[BasinResult]
    ponds: list[PondResult]
    conduits: list[ConduitResult]


class DesignAnswer(BaseModel):
    counts: dict[Status, int]
    checks: list[Check]
    second_opinion: SecondOpinion | None
    reasons: list[Reason]


@router.post("/runoff", response=Runoff, url_name="runoff", throttle=Limited())
def runoff(request: HttpRequest, question: RunoffQuestion) -> Runoff:
    from ordinance.hydrology.hydrographs import Basin, hydrographs  # Loads NumPy.

    rain, number = float(question.rain_in), float(question.curve_number)
    basin = Basin(float(question.area_acres), number, float(question.tc_minutes) / 60)
    distribution = [(float(hour), float(share)) for hour, share in question.distribution or ()]
    return Runoff(runoff_in=runoff_depth(rain, number), peak_cfs=hydrographs(basin, [rain], distribution).max())


@router.post(
    "/design-check", response=DesignAnswer, url_name="design_check", throttle=Limited(rate_limits.DESIGN_CHECKS)
)
def design_check(request: HttpRequest, question: Summary) -> dict[str, Any]:
    opinion = second_opinion(question, law())
    checks = record.checked(question, opinion=opinion)
    return {
        "counts": {status: sum(each.status is status for each in checks) for status in Status},
        "checks": [asdict(each) for each in checks],
        "second_opinion": opinion
        and SecondOpinion(
            problems=opinion.problems,
            peaks=[Peak.model_validate(each, from_attributes=True) for each in opinion.comparisons],
            basins=opinion.basins,
            ponds=opinion.ponds,
            conduits=opinion.conduits,
        ),
        "reasons": [
            Reason(section=each.section, text=f"{each.name}. Required: {each.required}. Given: {each.given}.")
            for each in checks
            if each.misses
        ],
    }
