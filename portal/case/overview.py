"""The case page, its messages and notes."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cases import clock
from cases.access import ANYONE_ON_CASE, STAFF, audiences
from cases.models import Case, Delivery, Office
from cases.services import notes
from cases.services.account import balance
from ordinance.review import ON_THE_CLOCK, Kind
from ordinance.screening import Need
from portal.actions import Page, act
from portal.case.standing import standings
from portal.forms import fields
from portal.forms.attachments import Attachments
from portal.forms.base import Form, folded
from portal.rules import about, by, can_of, user_of
from reviews.assessment import assess
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.services.staff_notices import responsible_for
from reviews.subdivisions import allowance_of


def timeline(request: HttpRequest, case: Case) -> Any:
    events = case.events.filter(audience__in=audiences(user_of(request), case))
    return events.select_related("actor").prefetch_related("documents").reverse()


@about(Case, ANYONE_ON_CASE)
def overview(request: HttpRequest, case: Case) -> HttpResponse:
    if not case.opened_on and (draft := case.applications.filter(state=Application.State.DRAFT).first()):
        return redirect(draft)
    staff = can_of(request).staff
    letters = case.letters.defer("html", "content").prefetch_related("deliveries").reverse()
    context = {
        "case": case,
        "standings": standings(case, clock.today(), for_staff=staff),
        "still_needed": _still_needed(case),
        "letters": [
            (each, _problem(each.deliveries.all())) for each in (letters if staff else letters.filter(released=True))
        ],
        "events": timeline(request, case),
        "owing": balance(case),
        "holds": case.holds.filter(lifted_on=None),
        "determinations": case.determinations.all(),
        "allowance": allowance_of(case.number),
    }
    return render(request, "case/overview.html", context)


def _problem(deliveries: Any) -> str:
    return "In the print tray" if any(each.state == Delivery.State.TO_PRINT for each in deliveries) else ""


def _still_needed(case: Case) -> list[Kind]:
    """The kinds of application that screening expects and that nobody has started."""
    latest = case.applications.filter(kind__in=ON_THE_CLOCK).exclude(submission=None).last()
    if latest is None or latest.filed.relies_on_parent_plan:
        return []
    screening = assess(latest).screening
    started = set(case.applications.values_list("kind", flat=True))
    expected = {
        Kind.PRELIMINARY_LETTER: screening.needs(Need.PRELIMINARY_LETTER) and not case.permits.exists(),
        Kind.PERMIT: screening.permit_required and Kind.APPLICABILITY_EXEMPTION not in started,
        Kind.CERTIFICATION: screening.needs(Need.CERTIFICATION),
    }
    return [kind for kind, needed in expected.items() if needed and kind not in started]


@about(Case, ANYONE_ON_CASE)
def documents(request: HttpRequest, case: Case) -> HttpResponse:
    visible = case.documents.filter(audience__in=audiences(user_of(request), case)).select_related("uploaded_by")
    return render(request, "case/documents.html", {"case": case, "documents": visible.reverse()})


class NoteForm(Form):
    text = fields.LongText("Note")
    documents = Attachments("Files", required=False)


class MessageForm(NoteForm):
    text = fields.LongText("Message")


class StaffMessageForm(MessageForm):
    received_on = fields.Day(
        "Date the applicant phoned, wrote or came in",
        "With a date, this is recorded as from them, not to them.",
        required=False,
    )
    layout = ["text", "documents", folded("Record a message from the applicant instead", "received_on")]


@about(Case, STAFF)
def add_note(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "Only staff can see it in the portal. It is still a public record."
    page = Page("Add a private note", "Save the note", case.get_absolute_url(), intro, "Note saved.")
    return act(request, page, NoteForm(request, case=case), lambda data: notes.add_note(case, **data, **by(request)))


@about(Case, ANYONE_ON_CASE)
def send_message(request: HttpRequest, case: Case) -> HttpResponse:
    under_review = list(case.applications.filter(state__in=OPEN))
    if can_of(request).staff:
        form: type[Form] = StaffMessageForm
        title = "Message the applicant"
        intro = "A message does not stop the review clock. To stop it, use “Ask for information” on the application."
        if not Office.load().mail_tested:
            intro += " Mail is not set up, so nobody is told of it."
        elif not case.parties.filter(ended_on=None).exclude(user=None).exists():
            intro += " Nobody on this case is online, so they will not see it unless you also phone or write."
    else:
        title, form = "Message the office", MessageForm
        intro = "A message does not answer a request for information or move a due date."
    reviewers = [user for each in under_review for user in responsible_for(each)]
    return act(
        request,
        Page(title, "Send the message", case.get_absolute_url(), intro, "The message is on the case."),
        form(request, case=case),
        lambda data: notes.send_message(case, **data, staff_to_tell=reviewers, **by(request)),
    )
