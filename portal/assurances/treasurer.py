"""The statement of everything held on a date, as a page, a PDF or a spreadsheet."""

from collections.abc import Iterator
from datetime import date
from io import BytesIO

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from cases import clock, parsing
from cases.access import STAFF
from cases.formatting import long_date
from office.exports.spreadsheets import Dollars, Table, Value, as_csv
from permits.letters.assurance_papers import treasurers_statement
from permits.treasurers_statement import Statement, statement
from portal.shared.downloads import send_file, send_handout
from portal.shared.rules import staff_view

_COLUMNS = "as_of,case,project,permit,type,issuer,number,provided_by,received,expires,expired,held"


@staff_view(STAFF)
def held(request: HttpRequest) -> HttpResponseBase:
    today = clock.today()
    asked = {name: request.GET.get(name, "").strip() for name in ("on", "since")}
    try:
        found = statement(*_dates(asked["on"], asked["since"], today))
    except parsing.Unreadable as error:
        return render(request, "assurances/statement.html", {**asked, "problem": str(error)})
    if request.GET.get("as") == "pdf":
        return send_handout(treasurers_statement(found), case=None, dated=today)
    if request.GET.get("as") == "csv":
        sheet = as_csv(Table("Assurances held", _COLUMNS.split(","), list(_rows(found))))
        return send_file(BytesIO(sheet), f"assurances-held-{found.day}.csv")
    context = {**asked, "on": asked["on"] or f"{today.month}/{today.day}/{today.year}", "found": found}
    return render(request, "assurances/statement.html", context)


def _dates(on: str, since: str, today: date) -> tuple[date, date | None]:
    day, start = parsing.read_date(on) if on else today, parsing.read_date(since) if since else None
    if day > today:
        raise parsing.Unreadable(f"{long_date(day)} is in the future. Today is {long_date(today)}.")
    if start and start > day:
        raise parsing.Unreadable(f"Changes must be counted from {long_date(day)} or earlier.")
    return day, start


def _rows(found: Statement) -> Iterator[list[Value]]:
    """One row for each permit's share, so that the last column adds up to the total."""
    for holding in found.holdings:
        each = holding.assurance
        for number, cents in holding.shares.items():
            words = (each.case.name, number, each.get_form_display(), each.issuer, each.reference, each.provided_by)
            dates = (holding.received_on, each.expires_on, "yes" if holding.expired else "no")
            yield [found.day, each.case.number, *words, *dates, Dollars.of(cents)]
