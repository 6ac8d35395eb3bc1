"""The case page, its messages and notes."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cases import clock, own_time
from cases.access import ANYONE_ON_CASE, STAFF
from cases.models import Case, Delivery, Office, OpenMessage
from cases.models.letters import ON_PAPER
from cases.services import notes
from office.services import own_tasks
from office.standing.reading import standing_for
from ordinance.review import ON_THE_CLOCK, Kind
from ordinance.screening import Need
from portal.actions import Page, act, shown_number
from portal.case.cards import Cards
from portal.forms import fields
from portal.forms.attachments import Attachments
from portal.forms.base import Form, folded
from portal.rules import about, by, can_of, user_of
from reviews.assessment import assess
from reviews.models.application import OPEN, State
from reviews.services.staff_notices import responsible_for
from reviews.subdivisions import allowance_of


@about(Case, ANYONE_ON_CASE)
def overview(request: HttpRequest, case: Case) -> HttpResponse:
    if not case.opened_on and (draft := case.applications.filter(state=State.DRAFT).first()):
        return redirect(draft)
    can, now = can_of(request), clock.now()
    laid_out = Cards(standing_for(case, now), user_of(request), now, staff=can.staff)
    cards, permits = laid_out.all, list(case.permits.only("case", "impervious_allowance_sq_ft"))
    in_tray = Delivery.objects.filter(letter=OuterRef("pk"), state__in=ON_PAPER)
    letters = case.letters.defer("html", "content", "facts", "printed_as").annotate(in_tray=Exists(in_tray)).reverse()
    events = case.events.filter(audience__in=can.audiences) if can.staff else own_time.events(case)
    context = {
        "case": case,
        "cards": cards,
        "alerts": laid_out.alerts(cards),
        "still_needed": _still_needed(case, has_permit=bool(permits), staff=can.staff),
        "letters": letters if can.staff else letters.shared().exclude(pk__in=own_time.others_letters(case.pk)),
        "events": events.select_related("actor").prefetch_related("documents").reverse(),
        "unanswered": set(case.open_messages.values_list("pk", flat=True)) if can.staff else (),
        "holds": case.holds.filter(lifted_on=None),
        "determinations": case.determinations.filter(struck_on=None),
        "land": [each.parcel for each in case.parcels.filter(removed_on=None).select_related("parcel").order_by("pk")],
        "owner": case.owner,
        "allowance": allowance_of(case.number) if any(each.impervious_allowance_sq_ft for each in permits) else None,
    }
    return render(request, "case/overview.html", context)


def _still_needed(case: Case, *, has_permit: bool, staff: bool) -> list[Kind]:
    """The kinds of application that screening expects, and that this reader cannot see started."""
    newest_first = list(case.applications.order_by("-pk"))
    latest = next((each for each in newest_first if each.kind in ON_THE_CLOCK and each.submission_id), None)
    if latest is None or latest.filed.relies_on_parent_plan:
        return []
    screening = assess(latest).screening
    shown = [each for each in newest_first if each.submission_id or (each.state == State.DRAFT and not staff)]
    started = {each.kind for each in shown}
    alive = {each.kind for each in shown if each.state not in (State.DISAPPROVED, State.WITHDRAWN)}
    expected = {
        Kind.PRELIMINARY_LETTER: screening.needs(Need.PRELIMINARY_LETTER) and not has_permit,
        Kind.PERMIT: screening.permit_required and not has_permit and Kind.APPLICABILITY_EXEMPTION not in alive,
        Kind.CERTIFICATION: screening.needs(Need.CERTIFICATION),
    }
    return [kind for kind, needed in expected.items() if needed and kind not in started]


@about(Case, ANYONE_ON_CASE)
def documents(request: HttpRequest, case: Case) -> HttpResponse:
    visible = case.documents.filter(audience__in=can_of(request).audiences).select_related("uploaded_by")
    if can_of(request).party:
        visible = visible.exclude(pk__in=own_time.others_documents(case.pk))
    return render(request, "case/documents.html", {"case": case, "documents": visible.reverse()})


class NoteForm(Form):
    text = fields.LongText("Note")
    documents = Attachments("Files", required=False)


class RemindingNoteForm(NoteForm):
    remind_on = fields.Day("Remind me on", "It comes back on your Today then.", required=False)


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
    form = RemindingNoteForm(request, case=case)
    return act(request, page, form, lambda data: own_tasks.add_note(case, **data, **by(request)))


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
    waiting = list(case.open_messages.select_related("event__actor").order_by("pk")) if can_of(request).staff else []
    context = {"waiting": waiting, "may_dismiss": True, "hidden": {"read_through": waiting[-1].pk if waiting else 0}}
    back, done = case.get_absolute_url(), "The message is on the case."
    read_through = shown_number(request, "read_through")
    return act(
        request,
        Page(title, "Send the message", back, intro, done, template="case/message.html", context=context),
        form(request, case=case),
        lambda data: notes.send_message(
            case, **data, staff_to_tell=reviewers, read_through=read_through, **by(request)
        ),
    )


class DismissalForm(Form):
    reason = fields.Text("Why?", "Like “Answered by phone”. Only staff see this.", required=False)


@about(OpenMessage, STAFF)
def dismiss_message(request: HttpRequest, message: OpenMessage) -> HttpResponse:
    back, context = message.case.get_absolute_url(), {"waiting": [message]}
    intro = "It stays on the case and leaves Today. The sender is not told."
    page = Page(
        "Dismiss this message?", "Dismiss it", back, intro, "Dismissed.", template="case/message.html", context=context
    )
    form = DismissalForm(request, case=message.case)
    return act(request, page, form, lambda data: notes.dismiss_message(message, **data, **by(request)))
