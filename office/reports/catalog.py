"""The reports that the office can ask for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from cases.clock import day_of
from cases.law import local_label
from cases.models import Case
from office.reports.enforcing import enforcement_sections
from office.reports.figures import Figure, Period, Section, pick
from office.reports.money import assurance_sections, fee_sections
from office.reports.reviewing import review_sections
from office.reports.sites import practice_section, site_sections
from reviews.models import Application
from reviews.services.lapses import settle


@dataclass(frozen=True)
class Report:
    key: str
    title: str
    about: str
    covers: Literal["year", "month", "dates"]
    build: Callable[[Period], list[Section]]

    @property
    def prints(self) -> bool:
        return self.covers != "dates"

    def usual_period(self, today: date) -> Period:
        """Last month for the Board. The MS4 report is about last year until it falls due, at the end of March."""
        if self.covers == "month":
            year, month = divmod(today.year * 12 + today.month - 2, 12)
            return Period.month(year, month + 1)
        if self.covers == "year":
            return Period.year(today.year - (today.month <= 3))
        return Period(date(today.year, 1, 1), today)

    def run(self, period: Period, now: datetime) -> list[Section]:
        """Lapses are recorded first, so that the figures do not depend on the scheduler having run."""
        today = day_of(now)
        for case in Case.objects.filter(pk__in=Application.objects.past_due(today).values("case")):
            settle(case, now)
        return self.build(Period(period.first, min(period.last, today)))


def _ms4(period: Period) -> list[Section]:
    sites = site_sections(period)
    (inspections,) = pick(sites, "inspections")
    months = [Period.month(period.first.year, month) for month in range(1, period.last.month + 1)]
    by_month = [
        Figure(
            f"month-{month.first.month}",
            f"{month.first:%B}",
            [each for each in inspections.entries if each.on in month],
        )
        for month in months
    ]
    monthly = [Section("Site inspections by the office, by month", by_month, chart=True)] if inspections.entries else []
    return [*sites, *monthly, *enforcement_sections(period), practice_section(period)]


def _board(period: Period) -> list[Section]:
    reviews, (found, actions) = review_sections(period), enforcement_sections(period)
    sites = site_sections(period, at_its_end=True)
    money = [*fee_sections(period), *assurance_sections(period)]
    field = [
        *pick(sites, "issued terminated large-sites small-sites unsized-sites inspections"),
        *pick([practice_section(period)], "bmp-inspections"),
    ]
    taken = [figure for figure in actions.figures if figure.entries]
    return [
        reviews[0],
        Section("Review times", pick(reviews, "rounds on-time working-days")),
        Section("Permits and inspections", field, "Active sites are as of the end of the month.", chart=True),
        replace(found, title="Enforcement", figures=[*found.figures, *taken], note="Only actions taken are listed."),
        Section("Money", pick(money, "charged paid refunded owed assurance-received assurance-released held")),
    ]


REPORTS = {
    report.key: report
    for report in (
        Report(
            "ms4",
            "Figures for the MS4 annual report",
            "The year's sites, permits, inspections, enforcement and BMPs, for the report that is due to the DNR on "
            "March 31 (NR 216.07(8)). This is not the DNR's form: check each figure against the question it asks.",
            "year",
            _ms4,
        ),
        Report(
            "board", local_label("Monthly report to the Board"), "What the office did in one month.", "month", _board
        ),
        Report(
            "reviews",
            "Review times and lapses",
            "What came in, how long reviews took, and where time ran out.",
            "dates",
            review_sections,
        ),
        Report("fees", "Fees", "What was charged, paid and refunded, and what is still owed.", "dates", fee_sections),
        Report(
            "assurances",
            "Assurances held",
            "Cash, bonds, escrows and letters of credit: what came in, what went out, and what is held.",
            "dates",
            assurance_sections,
        ),
    )
}
