"""The case page, its messages and notes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from cases import clock
from cases.access import ANYONE_ON_CASE, STAFF
from cases.models import Case, Office, OpenMessage, Parcel
from cases.services import notes
from cases.services.maps import MAY_PIN
from office.standing.parts import messages
from office.standing.shapes import Alert, Link
from office.today import own_tasks
from ordinance.review import Kind
from ordinance.screening import Need
from portal.shared.actions import Page, act, shown_number
from portal.shared.cards import cards_for
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, folded
from portal.shared.rules import Can, about, by, can_of
from portal.shared.timeline import entries_of, lines_in
from reviews.assessment import assess
from reviews.kinds import KINDS
from reviews.models.application import OPEN, State
from reviews.services.staff_notices import responsible_for
from reviews.subdivisions import allowance_of

Row = TypeVar("Row")


@about(Case, ANYONE_ON_CASE)
def overview(request: HttpRequest, case: Case) -> HttpResponse:
    if not case.opened_on and (draft := case.applications.filter(state=State.DRAFT).first()):
        return redirect(draft)
    can = can_of(request)
    cards = cards_for(request, case, can.staff)
    permits = list(case.permits.only("case", "impervious_allowance_sq_ft"))
    alerts = [*cards.alerts([]), *_holds(case, can), *_applications_to_make(case, can, has_permit=bool(permits))]
    room = _Room()
    # A permit stands in for its application, and for a change to it, so those come last.
    decided = [each for each in reversed(cards.standing.items) if not each.shown and each.state != State.WITHDRAWN]
    context = {
        "case": case,
        "alerts": room.share(alerts, lambda each: lines_in(each.text), most=8),
        "steps": room.share(cards.steps[1:], lambda each: lines_in(f"{each.text} {each.when} {each.silence}"), most=12),
        "entries": room.share(entries_of(case, can, clock.now()), lambda each: each.lines),
        "offers": [each.action for each in cards.standing.shown if each.action][:2] if can.party else [],
        "items": _fold([*cards.standing.shown, *decided], 3),
        "unanswered": {each.about.pk for each in cards.standing.tasks if each.kind == messages.ANSWER},
        "determinations": case.determinations.filter(struck_on=None),
        "land": _fold(list(Parcel.objects.filter(cases__case=case, cases__removed_on=None).order_by("cases__pk")), 4),
        "may_pin": case.opened_on and can.do(MAY_PIN),
        "allowance": allowance_of(case.number) if any(each.impervious_allowance_sq_ft for each in permits) else None,
    }
    return render(request, "cases/overview.html", context)


class Folded(NamedTuple):
    shown: Sequence[Any]
    rest: Sequence[Any]


def _fold(rows: Sequence[Any], shown: int) -> Folded:
    return Folded(rows[:shown], rows[shown:])


class _Room:
    """Keeps the overview within two screens: each list shows what fits, and folds the rest."""

    lines = 30

    def share(self, rows: Sequence[Row], height: Callable[[Row], int], most: int = lines) -> Folded:
        shown = used = 0
        for row in rows:
            needed = height(row) + 1  # With the space around it.
            if shown and used + needed > min(most, self.lines):
                break
            shown, used = shown + 1, used + needed
        self.lines -= used
        return _fold(rows, shown)


def _holds(case: Case, can: Can) -> Iterator[Alert]:
    """One that lifts itself only repeats its cause, such as an open violation."""
    for hold in case.holds.filter(lifted_on=None, lifts_itself=False):
        lift = Link("Lift the hold", reverse("lift_hold", args=[hold.pk]))
        text = f"On hold: {hold.get_blocks_display().lower()}. {hold.reason}"
        yield Alert(text, lift if can.desk else None, "warning")


def _applications_to_make(case: Case, can: Can, *, has_permit: bool) -> Iterator[Alert]:
    for kind in _still_needed(case, has_permit=has_permit, staff=can.staff):
        sought = KINDS[kind].label.lower()
        start = Link(f"Apply for the {sought}", f"{reverse('start_next', args=[case.number])}?kind={kind}")
        yield Alert(f"This project also needs a {sought}.", start if can.party else None)


def _still_needed(case: Case, *, has_permit: bool, staff: bool) -> list[Kind]:
    """The kinds of application that screening expects, and that this reader cannot see started."""
    newest_first = list(case.applications.order_by("-pk"))
    latest = next((each for each in newest_first if each.has_legal_clock and each.submission_id), None)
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
        Page(title, "Send the message", back, intro, done, template="cases/message.html", context=context),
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
        "Dismiss this message?", "Dismiss it", back, intro, "Dismissed.", template="cases/message.html", context=context
    )
    form = DismissalForm(request, case=message.case)
    return act(request, page, form, lambda data: notes.dismiss_message(message, **data, **by(request)))
