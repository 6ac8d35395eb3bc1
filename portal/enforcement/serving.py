"""Writing a notice of violation, serving it, and checking that it came."""

from typing import Any

from crispy_forms.layout import Layout
from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from accounts.refusals import Refused
from cases import clock
from cases.access import FIELD
from cases.law import law
from cases.models import Delivery, Letter
from enforcement.models import ReceiptCheck, Violation
from enforcement.services import notices
from office.letters import deliveries
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, folded, only_when, side_by_side
from portal.shared.rules import about, by, user_of

SPARE_ACTIONS = 6

How = Delivery.How


class NoticeForm(Form):
    def __init__(self, request: HttpRequest, violation: Violation) -> None:
        super().__init__(request, case=violation.case)
        standing = [(each.text, each.due_on) for each in violation.actions.outstanding()]
        drafts: list[tuple[str, Any]] = [*standing] or [
            (law().lists["prohibited_practices"][violation.practice].text, None)
        ]
        self.rows = range(1, len(drafts) + SPARE_ACTIONS + 1)
        for row in self.rows:
            text, due_on = drafts[row - 1] if row <= len(drafts) else ("", None)
            self.fields[f"action_{row}"] = fields.LongText(f"Action {row}", rows=2, required=False, initial=text)
            self.fields[f"due_{row}"] = fields.Day(f"Date for action {row}", "", required=False, initial=due_on)
        self.expected |= {"action_1", *(f"due_{row}" for row in self.rows)}
        pairs = [Layout(f"action_{row}", f"due_{row}") for row in self.rows]
        self.layout = [*pairs[: len(drafts) + 1], folded("More actions", *pairs[len(drafts) + 1 :])]

    def clean(self) -> dict[str, Any]:
        data, actions = self.cleaned_data, []
        for row in self.rows:
            text, due_on = data.get(f"action_{row}"), data.get(f"due_{row}")
            if text and due_on and due_on >= clock.today():
                actions.append((text, due_on))
            elif text and f"due_{row}" in data:
                self.add_error(f"due_{row}", "Give this action a date from today on, like 3/4/2027.")
            elif due_on and f"action_{row}" in data:
                self.add_error(f"action_{row}", "Say what must be done by this date, or clear the date.")
        return {"actions": actions}


@about(Violation, FIELD)
def write_notice(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = "List what must be done, and by when. The notice must then be handed over or mailed: email does not count."
    if violation.notice:
        intro += " It replaces the last notice."
    back = violation.get_absolute_url()
    page = Page("Write the notice of violation", "Issue the notice", back, intro, "Notice written.", preview=True)
    form = NoticeForm(request, violation)
    return act(request, page, form, lambda data: notices.write_notice(violation, **data, **by(request)))


class ServiceForm(Form):
    how = fields.one_of("How was it served?", [each for each in How.choices if each[0] != How.ONLINE])
    tracking_number = fields.Text("Tracking number", limit=60, required=False)
    served_by = fields.Text("Who mailed it or handed it over?")
    on = fields.Day("Date", initial=clock.today)
    layout = ["how", only_when("how", [How.MAILED, How.CERTIFIED], "tracking_number"), side_by_side("served_by", "on")]


def _served(letter: Letter) -> tuple[Delivery, str]:
    if not notices.must_be_served(letter):
        raise Http404
    return letter.deliveries.get(is_addressee=True), letter.violations.get().get_absolute_url()


@about(Letter, FIELD)
def record_service(request: HttpRequest, letter: Letter) -> HttpResponse:
    delivery, back = _served(letter)

    def serve(data: dict[str, Any]) -> None:
        if delivery.state == Delivery.State.SENT:
            raise Refused("Its service has already been recorded.")
        deliveries.record_sent(delivery, **data, **by(request))

    intro = f"“{letter.title}” to {', '.join(delivery.address)}."
    form = ServiceForm(request, case=letter.case, initial={"served_by": user_of(request).name})
    return act(request, Page("Record the service", "Record the service", back, intro, "Service recorded."), form, serve)


class ReceiptForm(Form):
    how = fields.one_of("How did you check?", ReceiptCheck.How.choices)
    received = forms.TypedChoiceField(
        label="Did they receive it?",
        choices=[("yes", "Yes"), ("no", "No, or I could not find out")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
    )
    note = fields.LongText("What happened", "Such as who signed or answered.", rows=2, required=False)
    tracking_number = fields.Text("Tracking number", limit=60, required=False)
    on = fields.Day("Date", initial=clock.today)
    documents = Attachments("The return receipt or other proof", required=False)


@about(Letter, FIELD)
def check_receipt(request: HttpRequest, letter: Letter) -> HttpResponse:
    delivery, back = _served(letter)
    form = ReceiptForm(request, case=letter.case)
    if delivery.tracking_number:
        del form.fields["tracking_number"]
    section = law().cite("violation_notice")
    intro = f"After mailing, the office must make a reasonable attempt to verify receipt ({section})."
    page = Page(f"Check that {delivery.name} received it", "Record the attempt", back, intro, "Attempt recorded.")
    return act(request, page, form, lambda data: notices.check_receipt(letter, **data, **by(request)))
