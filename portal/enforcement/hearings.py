"""The office's steps on an appeal."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import DESK, FIELD, Who
from cases.law import law
from cases.models import Case
from enforcement.letters.appeals import public_notice
from enforcement.models import Appeal
from enforcement.models.appeal import OUTCOMES
from enforcement.services import appeals, hearings, reversed_grants
from enforcement.services.hearings import Ruling
from portal.enforcement.appealing import Decisions
from portal.enforcement.questions import WhichCaseForm
from portal.shared.actions import Page, act
from portal.shared.downloads import send_handout
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm, only_when, side_by_side
from portal.shared.forms.moments import Time, moment
from portal.shared.rules import View, about, by, staff_view

State = Appeal.State


def about_appeal(needs: Who) -> Callable[[View], View]:
    """Like `about`, for an appeal that has reached its case."""

    def decorate(view: View) -> View:
        guarded = about(Appeal, needs)(view)

        @wraps(guarded)
        def on_a_case(request: HttpRequest, number: str) -> HttpResponseBase:
            if not Appeal.objects.filter(number=number).exclude(case=None).exists():
                raise Http404
            return guarded(request, number=number)

        return on_a_case

    return decorate


def _page(appeal: Appeal, title: str, button: str, intro: str = "", *, preview: bool = False) -> Page:
    return Page(title, button, appeal.get_absolute_url(), intro, "Recorded.", preview=preview)


def _unmatched(number: str) -> Appeal:
    return get_object_or_404(Appeal, number=number, case=None)


@staff_view(DESK)
def choose_case(request: HttpRequest, number: str) -> HttpResponse:
    appeal, form = _unmatched(number), WhichCaseForm(request)
    page = Page("Which case is it about?", "Continue", appeal.get_absolute_url(), appeal.decision)
    return act(request, page, form, lambda data: reverse("match_appeal", args=[data["case"].number, number]))


@about(Case, DESK)
def match(request: HttpRequest, case: Case, appeal_number: str) -> HttpResponse:
    appeal, form = get_object_or_404(Appeal, number=appeal_number), Form(request, case=case)
    decisions = Decisions(case)
    form.fields["letter"] = decisions.question("None of these: keep the appellant's words")

    def file(data: dict[str, Any]) -> None:
        letter, grant = decisions.letters.get(data["letter"]), decisions.grants.get(data["letter"])
        appeals.match(appeal, case, letter=letter, grant=grant, **by(request))

    page = _page(appeal, "Match the appeal to a decision", "File the appeal", appeal.decision, preview=True)
    return act(request, page, form, file)


@staff_view(DESK)
def send_back(request: HttpRequest, number: str) -> HttpResponse:
    appeal = _unmatched(number)
    intro = (
        "Only if it is about no decision of this office. Whether it is late or has merit is for the Board of Appeals."
    )
    page = _page(appeal, "Return the appeal", "Return it", intro)
    return act(request, page, ReasonForm(request), lambda data: appeals.send_back(appeal, **data, **by(request)))


class PerilForm(Form):
    facts = fields.LongText("Why would a stay put life or property in imminent peril?", "State the facts.")


@about_appeal(FIELD)
def certify_peril(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    intro = "This lifts the stay. It goes to the appellant and the Board of Appeals over your name."
    page = _page(appeal, "Certify imminent peril", "Certify it", intro, preview=True)
    form = PerilForm(request, case=appeal.case)
    return act(request, page, form, lambda data: appeals.certify_peril(appeal, **data, **by(request)))


class RecordForm(Form):
    on = fields.Day("Date sent", initial=clock.today)


@about_appeal(DESK)
def send_record(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    page = _page(appeal, "Record that the file went to the Board of Appeals", "Record it")
    form = RecordForm(request, case=appeal.case)
    return act(request, page, form, lambda data: hearings.send_record(appeal, **data, **by(request)))


class HearingForm(Form):
    hearing_on = fields.Day("Date of the hearing")
    hearing_time = Time("Time")
    place = fields.Text("Place")
    layout = [side_by_side("hearing_on", "hearing_time"), "place"]


@about_appeal(DESK)
def set_hearing(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    last = Appeal.objects.exclude(hearing_place="").last()
    form = HearingForm(
        request, case=appeal.case, initial={"place": appeal.hearing_place or (last and last.hearing_place)}
    )

    def set_it(data: dict[str, Any]) -> None:
        at = moment(data["hearing_on"], data["hearing_time"])
        hearings.set_hearing(appeal, at=at, place=data["place"], confirmed=form.confirmed, **by(request))

    intro = "Leave time to publish its notice in two consecutive weeks, the second at least a week before."
    return act(request, _page(appeal, "Set the hearing", "Send the notice", intro, preview=True), form, set_it)


@about_appeal(DESK)
def newspaper_notice(request: HttpRequest, appeal: Appeal) -> FileResponse:
    if not appeal.hearing_at:
        raise Refused("Set the hearing first.")
    return send_handout(public_notice(appeal), case=appeal.case, dated=clock.today())


class PublicationForm(Form):
    newspaper = fields.Text("Newspaper")
    first_on = fields.Day("First printed")
    second_on = fields.Day("Printed again")
    documents = Attachments("Proof of publication", required=False)
    layout = ["newspaper", side_by_side("first_on", "second_on"), "documents"]


@about_appeal(DESK)
def record_publication(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    form = PublicationForm(request, case=appeal.case, initial={"newspaper": appeal.newspaper})
    return act(
        request,
        _page(appeal, "Record the published notice", "Record it"),
        form,
        lambda data: hearings.record_publication(appeal, **data, confirmed=form.confirmed, **by(request)),
    )


def _ask_about_the_ground(form: Form, appeal: Appeal) -> list[str]:
    """Reversal returns the assurance only if nothing was dug, and the record may not know."""
    if not appeal.permit_id or reversed_grants.work_is_on_record(appeal.permit_id, clock.today()):
        return []
    form.fields["ground_disturbed"] = fields.check(
        "Ground has been disturbed under this permit",
        "No start of work is on record. If there was none, the permit is made void and its assurance is released.",
    )
    return ["ground_disturbed"]


class RulingForm(Form):
    outcome = fields.one_of("What did the Board of Appeals decide?", [(each.value, each.label) for each in OUTCOMES])
    on = fields.Day("Date of the decision", "It takes effect from this day.", initial=clock.today)
    text = fields.LongText("The decision and its reasons", "For a variance, say which provisions are varied.")
    conditions = fields.Lines("Conditions", rows=2, required=False)
    sets_aside = fields.check(
        "The decision appealed from falls", "A disapproved application is then approved, and an order is lifted."
    )
    due_on = fields.Day("New date to comply with the notice or order", required=False)
    documents = Attachments("The written decision", required=False)

    def __init__(self, request: HttpRequest, appeal: Appeal, initial: dict[str, Any] | None = None) -> None:
        super().__init__(request, case=appeal.case, initial=initial)
        self.tests = law().lists["variance_findings"]
        for key, test in self.tests.items():
            self.fields[key] = fields.LongText(test.title, "What did it find?", rows=2, required=False)
        self.expected |= set(self.tests)
        self.layout = [
            "outcome",
            "on",
            "text",
            only_when("outcome", [State.VARIANCE], *self.tests),
            only_when("outcome", [State.MODIFIED, State.VARIANCE], "sets_aside", "due_on"),
            only_when("outcome", OUTCOMES[1:], "conditions", *_ask_about_the_ground(self, appeal)),
            "documents",
        ]


def ruling_from(data: dict[str, Any]) -> Ruling:
    conditions = [] if data["outcome"] == State.AFFIRMED else data["conditions"]
    findings, dug = {key: data[key] for key in law().lists["variance_findings"]}, data.get("ground_disturbed", False)
    return Ruling(data["outcome"], data["text"], conditions, findings, data["sets_aside"], data["due_on"], dug)


@about_appeal(DESK)
def decide(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    form = RulingForm(request, appeal)

    def record(data: dict[str, Any]) -> None:
        hearings.decide(
            appeal,
            ruling_from(data),
            documents=data["documents"],
            on=data["on"],
            confirmed=form.confirmed,
            **by(request),
        )

    intro = "It takes effect on the case at once. The preview says what will change."
    page = _page(appeal, "Record the decision of the Board of Appeals", "Record the decision", intro, preview=True)
    return act(request, page, form, record)


class CourtOrderForm(Form):
    outcome = fields.one_of(
        "What did the court do?",
        [("overturned", "It overturned the decision"), ("remanded", "It sent the appeal back to be heard again")],
    )
    on = fields.Day("Date of its order", initial=clock.today)
    text = fields.LongText("What it ordered", "Name the court and its case number.")
    documents = Attachments("The court's order", required=False)


@about_appeal(DESK)
def record_court_order(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    form = CourtOrderForm(request, case=appeal.case)
    if not appeal.sets_aside:
        _ask_about_the_ground(form, appeal)

    def record(data: dict[str, Any]) -> None:
        hearings.record_court_order(appeal, remanded=data.pop("outcome") == "remanded", **data, **by(request))

    intro = "This undoes what the Board of Appeals decided. The preview says what will change."
    return act(request, _page(appeal, "Record a court's order", "Record the order", intro, preview=True), form, record)


class CarriedOutForm(Form):
    note = fields.LongText("What was done?", "People on the case can read this.", rows=3)


@about_appeal(DESK)
def note_carried_out(request: HttpRequest, appeal: Appeal) -> HttpResponse:
    page = _page(appeal, "Record that the decision is carried out", "Record it", appeal.ruling)
    form = CarriedOutForm(request, case=appeal.case)
    return act(request, page, form, lambda data: hearings.note_carried_out(appeal, **data, **by(request)))
