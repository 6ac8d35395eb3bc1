"""Correcting what all cases have."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.utils.text import Truncator

from accounts.models import User
from cases.access import FIELD, STAFF
from cases.formatting import long_date
from cases.models import Case, Delivery, Event, Hold
from cases.services import note_corrections
from enforcement.services.notices import must_be_served
from office.corrections import site
from office.letters import deliveries, delivery_corrections
from portal.shared.corrections.kinds import Correction
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By


class SiteForm(Form):
    title = fields.Text("Project name", limit=120)
    address = fields.Text("Site address", limit=200, required=False)
    right_of_way = fields.Text("Road or right-of-way", limit=300, required=False)
    tax_keys = fields.TaxKeys("Tax keys", required=False)


class Site(Correction[Case]):
    model, slug = Case, "site"
    asks, corrects = SiteForm, staticmethod(site.correct_site)

    def title(self, row: Case) -> str:
        return "The project's name, address and tax keys"

    def on_case(self, case: Case) -> Iterable[Case]:
        return [case]

    def case_of(self, row: Case) -> Case:
        return row


class NoteForm(Form):
    text = fields.LongText("Note")


class Note(Correction[Event]):
    model, slug, needs = Event, "note", STAFF
    corrects = staticmethod(note_corrections.reword)
    strikes = staticmethod(note_corrections.strike)
    mistake = "It stays on file for staff, marked as a mistake. Nobody else can read it or open its files any longer."

    def title(self, row: Event) -> str:
        return f"{row.summary}, {long_date(row.happened_on)}: {Truncator(row.detail).chars(60)}"

    def on_case(self, case: Case) -> Iterable[Event]:
        return case.events.filter(kind__in=note_corrections.KINDS)

    def is_offered(self, row: Event, user: User) -> bool:
        return row.kind in note_corrections.KINDS and not row.struck_on

    def form(self, request: HttpRequest, row: Event) -> Form | None:
        return NoteForm(request, initial={"text": row.detail}) if row.kind == "note" else None


class HoldForm(Form):
    grounds = fields.LongText("Reason for the hold", "The applicant sees this.", rows=3)


class HoldPlaced(Correction[Hold]):
    model, slug = Hold, "hold"
    corrects = staticmethod(note_corrections.correct_hold)

    def title(self, row: Hold) -> str:
        return f"Hold placed on {long_date(row.placed_on)}: {Truncator(row.reason).chars(60)}"

    def is_offered(self, row: Hold, user: User) -> bool:
        return not (row.lifted_on or row.lifts_itself)

    def form(self, request: HttpRequest, row: Hold) -> Form:
        return HoldForm(request, initial={"grounds": row.reason})


class SendingForm(Form):
    how = fields.one_of("How did it go?", deliveries.WAYS_ON_PAPER)
    sent_on = fields.Day("On what day?")
    served_by = fields.Text("Who mailed it or handed it over?", required=False)
    tracking_number = fields.Text("Tracking number", limit=60, required=False)


class Sending(Correction[Delivery]):
    model, slug, needs = Delivery, "sending", FIELD
    via = "letter__case"
    asks = SendingForm
    mistake = "The letter goes back to the print tray, and counts for nothing until it has really gone."

    def title(self, row: Delivery) -> str:
        return f"How “{row.letter.title}” went to {row.name}"

    def on_case(self, case: Case) -> Iterable[Delivery]:
        return Delivery.objects.filter(letter__case=case).select_related("letter").defer(*deliveries.BULKY)

    def is_offered(self, row: Delivery, user: User) -> bool:
        inspector_only = user.is_inspector and not (user.is_clerk or user.is_reviewer)
        return delivery_corrections.went_on_paper(row) and (must_be_served(row.letter) or not inspector_only)

    def apply(self, row: Delivery, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        delivery_corrections.correct(row, data, reason=reason, confirmed=confirmed, **by)

    def strike(self, row: Delivery, *, reason: str, confirmed: bool, by: By) -> None:
        delivery_corrections.never_went(row, reason=reason, confirmed=confirmed, **by)

    def back(self, row: Delivery) -> str:
        return row.letter.get_absolute_url()
