"""Citations, deposits and the court's outcome."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from cases import clock
from cases.access import CLERK, FIELD
from cases.formatting import dollars
from cases.law import local
from enforcement.letters.citations import Charge
from enforcement.models import Citation, CitationAuthority, Violation
from enforcement.services import citations
from portal.enforcement.questions import party_choices
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm, only_when, side_by_side
from portal.shared.forms.moments import Time, moment
from portal.shared.rules import about, by, user_of

Outcome = Citation.Outcome


class CourtDateForm(Form):
    court_on = fields.Day("Court date")
    court_time = Time("Court time")


class CitationForm(CourtDateForm):
    born_on = fields.Day("Date of birth", "A municipal court needs it for a person.", required=False)
    allegations = fields.LongText("The facts that you allege")
    offense_on = fields.Day("Date of the offense", initial=clock.today)
    offense_time = Time("Time of the offense")
    place = fields.Text("Place of the offense", limit=500)
    must_appear = fields.check("Appearing in court is mandatory")
    layout = [
        "defendant",
        "born_on",
        "allegations",
        side_by_side("offense_on", "offense_time"),
        "place",
        side_by_side("court_on", "court_time"),
        "must_appear",
    ]


@about(Violation, FIELD)
def cite(request: HttpRequest, violation: Violation) -> HttpResponse:
    if not CitationAuthority.of(user_of(request)):
        raise PermissionDenied(local("Only someone whom the Village Board has authorized can issue a citation."))
    case, responsible = violation.case, {str(each.pk): each for each in violation.responsible.all()}
    initial = {"allegations": violation.description, "place": case.place}
    form = CitationForm(request, case=case, initial=initial)
    form.fields["defendant"] = fields.one_of(
        "Who is cited?",
        party_choices(responsible.values()),
        "One of the violation's responsible parties.",
        initial=next(iter(responsible)) if len(responsible) == 1 else None,
    )

    def issue(data: dict[str, Any]) -> None:
        charge = Charge(
            defendant=responsible[data.pop("defendant")],
            offense_at=moment(data.pop("offense_on"), data.pop("offense_time")),
            court_at=moment(data.pop("court_on"), data.pop("court_time")),
            **data,
        )
        citations.cite(violation, charge, **by(request))

    missing = citations.what_is_missing(violation, clock.today())
    intro = missing or "One citation covers one person and one day. The deposit comes from the adopted schedule."
    back = violation.get_absolute_url()
    page = Page("Issue a citation", "Issue the citation", back, intro, "Citation issued.", preview=True, grave=True)
    return act(request, page, form, issue)


class DepositForm(Form):
    cents = fields.Money("Amount")
    payer = fields.Text("Paid by")
    method = fields.Text("How", "Such as “Cash” or “Check 1042”.", limit=100)
    on = fields.Day("Date received", initial=clock.today)
    statement_signed = fields.check("The citation's statement is signed and came with it", required=True)
    documents = Attachments("Scan of the signed statement", required=False)


def _page(citation: Citation, title: str, button: str, intro: str = "", *, preview: bool = False) -> Page:
    intro = f"Citation {citation.number}, to {citation.defendant}. {intro}"
    return Page(title, button, citation.violation.get_absolute_url(), intro, "Recorded.", preview=preview)


@about(Citation, CLERK)
def take_deposit(request: HttpRequest, citation: Citation) -> HttpResponse:
    initial = {"cents": citation.deposit_cents - citation.deposited_cents, "payer": str(citation.defendant)}
    intro = f"The deposit is {dollars(citation.deposit_cents)}."
    page = _page(citation, "Take a cash deposit", "Record it and give the receipt", intro, preview=True)
    form = DepositForm(request, case=citation.case, initial=initial)
    return act(request, page, form, lambda data: citations.take_deposit(citation, **data, **by(request)))


@about(Citation, CLERK)
def reverse_deposit(request: HttpRequest, citation: Citation) -> HttpResponse:
    page = _page(citation, "Reverse the deposit", "Reverse it", "For a mistake, a bad check or a refund.")
    form = ReasonForm(request, case=citation.case)
    return act(request, page, form, lambda data: citations.reverse_deposit(citation, **data, **by(request)))


@about(Citation, FIELD)
def move_court_date(request: HttpRequest, citation: Citation) -> HttpResponse:
    def move(data: dict[str, Any]) -> None:
        citations.move_court_date(citation, court_at=moment(data["court_on"], data["court_time"]), **by(request))

    page = _page(citation, "Record a new court date", "Record the date", "The court tells the defendant.")
    return act(request, page, CourtDateForm(request, case=citation.case), move)


class OutcomeForm(Form):
    outcome = fields.one_of("What did the court do?", Outcome.choices)
    judgment_cents = fields.Money("Amount imposed, with costs", required=False)
    on = fields.Day("Date", initial=clock.today)
    note = fields.LongText("Anything else that it ordered", rows=2, required=False)
    documents = Attachments("The court's paper", "People on the case can see this.", required=False)
    layout = ["outcome", only_when("outcome", Outcome.values[:3], "judgment_cents"), "on", "note", "documents"]


@about(Citation, FIELD)
def record_outcome(request: HttpRequest, citation: Citation) -> HttpResponse:
    form = OutcomeForm(request, case=citation.case)
    form.expected.add("judgment_cents")
    page = _page(citation, "Record the court's outcome", "Record the outcome")
    return act(request, page, form, lambda data: citations.record_outcome(citation, **data, **by(request)))
