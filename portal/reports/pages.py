"""Reports on screen and as files, and the records behind each figure."""

import re
from datetime import date
from io import BytesIO
from urllib.parse import urlencode

from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from cases import clock, parsing
from cases.access import STAFF, places_of
from cases.formatting import long_date
from cases.models import Case
from office.exports.spreadsheets import as_csv
from office.reports import outputs
from office.reports.catalog import REPORTS, Report
from office.reports.figures import Period
from office.reports.job import ReportRecords
from permits.services.permit.old_records import RECORD_KEEPER
from portal.shared.downloads import send_file, send_handout, send_result
from portal.shared.lists.paging import page_among
from portal.shared.rules import staff_view, user_of

MOST_WHILE_WAITING = 2000  # More records are written as a job. These take less time than starting one.


@staff_view(STAFF)
def index(request: HttpRequest) -> HttpResponse:
    context = {"reports": REPORTS.values(), "may_import": user_of(request).holds(*RECORD_KEEPER.staff)}
    return render(request, "reports/reports.html", context)


@staff_view(STAFF)
def report(request: HttpRequest, key: str) -> HttpResponseBase:
    report, today = _named(key), clock.today()
    try:
        period = _period(request, report, today)
    except parsing.Unreadable as error:
        asked = {name: request.GET.get(name, "") for name in ("from", "to")}
        context = {"report": report, "problem": str(error), "asked": asked, "choices": _choices(report, today)}
        return render(request, "reports/report.html", context)
    sections, name = report.run(period, clock.now()), f"{report.title}, {period}"
    wanted = request.GET.get("as")
    if wanted == "pdf" and report.prints:
        return send_handout(outputs.paper(report, period, sections, today), case=None, dated=today)
    if wanted == "csv":
        return send_file(BytesIO(as_csv(outputs.figures_table(period, sections))), f"{name}.csv")
    if wanted in ("xlsx", "records"):
        work = ReportRecords(key, str(period.first), str(period.last), wanted == "xlsx", sorted(_own_cases(request)))
        if sum(len(figure.entries) for section in sections for figure in section.figures) > MOST_WHILE_WAITING:
            return send_result(request, work)
        return send_file(BytesIO(work.written(sections)), work.file_name())
    asked = _asking_for(report, period)
    shown = {"period": period, "sections": sections, "asked": asked, "query": urlencode(asked)}
    return render(request, "reports/report.html", {"report": report, "choices": _choices(report, today), **shown})


@staff_view(STAFF)
def figure(request: HttpRequest, key: str, part: str) -> HttpResponse:
    report = _named(key)
    try:
        period = _period(request, report, clock.today())
    except parsing.Unreadable:
        raise Http404 from None
    sections = report.run(period, clock.now())
    if not (found := [(section, each) for section in sections for each in section.figures if each.key == part]):
        raise Http404
    (section, figure), own = found[0], _own_cases(request)
    visible = sorted((each for each in figure.entries if each.case_id not in own), key=lambda each: each.on)
    paged = page_among(request, visible[::-1])
    cases = outputs.cases_of(paged)
    context = {
        "report": report,
        "period": period,
        "section": section,
        "figure": figure,
        "query": urlencode(_asking_for(report, period)),
        "paged": paged,
        "rows": [(each, cases.get(each.case_id or 0), figure.show(each.amount)) for each in paged],
        "hidden": len(figure.entries) - len(visible),
    }
    return render(request, "reports/figure.html", context)


def _named(key: str) -> Report:
    if key not in REPORTS:
        raise Http404
    return REPORTS[key]


def _own_cases(request: HttpRequest) -> set[int]:
    return set(places_of(user_of(request)).values_list("case", flat=True))


def _period(request: HttpRequest, report: Report, today: date) -> Period:
    period = report.usual_period(today)
    if report.covers == "dates":
        first, last = (request.GET.get(name, "").strip() for name in ("from", "to"))
        end = parsing.read_date(last) if last else period.last
        period = Period(parsing.read_date(first) if first else date(end.year, 1, 1), end)
    elif asked := request.GET.get(report.covers):
        pattern = r"((?:19|20)[0-9]{2})" + (r"-(0[1-9]|1[0-2])" if report.covers == "month" else "")
        if not (found := re.fullmatch(pattern, asked)):
            raise parsing.Unreadable(f"Choose a {report.covers} from the list.")
        period = Period.month(int(found[1]), int(found[2])) if report.covers == "month" else Period.year(int(asked))
    if period.first > today:
        raise parsing.Unreadable(f"{long_date(period.first)} is in the future. Today is {long_date(today)}.")
    if period.first > period.last:
        raise parsing.Unreadable(f"The period ends on {long_date(period.last)}, which is before it starts.")
    return period


def _asking_for(report: Report, period: Period) -> dict[str, str]:
    if report.covers == "dates":
        return {
            name: f"{day.month}/{day.day}/{day.year}" for name, day in zip(("from", "to"), period.days, strict=True)
        }
    return {report.covers: f"{period.first:%Y-%m}" if report.covers == "month" else str(period)}


def _choices(report: Report, today: date) -> list[tuple[str, str]]:
    """Every year or month since the office's first case, the latest first."""
    earliest = Case.objects.aggregate(first=Min("opened_on"))["first"] or today
    years = range(today.year, min(earliest.year, today.year - 1) - 1, -1)
    if report.covers == "year":
        return [(str(year), str(year)) for year in years]
    months = [date(year, month, 1) for year in years for month in range(12, 0, -1)] if report.covers == "month" else []
    return [(f"{month:%Y-%m}", f"{month:%B %Y}") for month in months if month <= today]
