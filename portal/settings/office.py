"""The office's name, calendar and mail server."""

from calendar import day_name
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import ADMINISTRATOR
from cases.calendar import office_calendar
from cases.formatting import long_date
from cases.models import ClosedDay, Office
from office.settings import configuration
from office.settings.calendar import pending_moves
from ordinance.named_holidays import NAMES
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.rules import staff_view, user_of


class SettingsForm(Form):
    """Its fields are named as the office's settings are."""

    def __init__(self, request: HttpRequest) -> None:
        office = Office.load()
        super().__init__(request, initial={name: getattr(office, name) for name in self.declared_fields})


class OfficeForm(SettingsForm):
    name = fields.Text("Name of the office", limit=100)
    department = fields.Text(
        "Second line of the letterhead", "Like “Erosion Control and Stormwater”.", limit=100, required=False
    )
    address = fields.Address(required=False)
    phone = fields.phone("Phone", required=False)
    email = fields.email("Email", "Replies to the portal's mail go here.", required=False)
    public_url = fields.PortalAddress("Public web address", "Links in letters and mail start with this.")
    signer_name = fields.Text("Name", limit=100, required=False)
    signer_title = fields.Text("Title", limit=100, required=False)
    payment_instructions = fields.LongText(
        "How to pay", "Such as whom to make checks out to.", limit=1000, rows=2, required=False
    )
    payment_url = fields.WebAddress(
        "Your online payment page",
        "Stormdesk only links to it, and never sees a card number.",
        limit=490,
        required=False,
    )
    target_working_days = forms.IntegerField(
        label="Our target, in working days, where the law sets none",
        help_text="For amendments, plan changes, transfers, partial releases and shoreland permits.",
        min_value=1,
        max_value=120,
        widget=forms.NumberInput({"class": "narrow"}),
    )
    administers_shoreland = fields.check(
        "This office administers shoreland impervious surface rules", "Adds the calculator and the shoreland permit."
    )
    layout = [
        *("name", "department", "address", side_by_side("phone", "email"), "public_url"),
        Fieldset("Who signs letters by default", side_by_side("signer_name", "signer_title")),
        Fieldset("Payments", "payment_instructions", "payment_url"),
        Fieldset("Reviews", "target_working_days", "administers_shoreland"),
    ]


@edits
@staff_view(ADMINISTRATOR)
def office(request: HttpRequest) -> HttpResponse:
    page = Page("Name, address and signer", "Save", reverse("settings"), done="Saved.")
    return act(request, page, OfficeForm(request), lambda data: configuration.change(data, actor=user_of(request)))


class CalendarForm(SettingsForm):
    open_weekdays = forms.TypedMultipleChoiceField(
        label="Open days",
        help_text="A day counts if either this office or its designee's (such as its engineer's) is open.",
        choices=list(enumerate(day_name))[:5],
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    holidays = fields.any_of(
        "Official holidays",
        [(name, name) for name in NAMES],
        "Check only those that your board has adopted. They recur each year.",
        required=False,
    )
    move_holidays_off_weekends = fields.check(
        "A holiday on a Saturday closes the Friday before, and one on a Sunday the Monday after"
    )


def _after_calendar_change(request: HttpRequest) -> str:
    return reverse("calendar_moves" if pending_moves(clock.today(), user_of(request)) else "settings_calendar")


@edits
@staff_view(ADMINISTRATOR)
def calendar(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> str:
        configuration.change({**data, "calendar_confirmed": True}, actor=user_of(request))
        return _after_calendar_change(request)

    today = clock.today()
    single = {closed.day: closed for closed in ClosedDay.objects.all()}
    coming = [
        (day, name, single.get(day))
        for day, name in sorted(office_calendar(today).holidays.items())
        if -31 <= (day - today).days <= 366 or (day in single and day > today)
    ]
    intro = "Review deadlines are counted on these. A change never moves a running deadline until you apply it."
    page = Page(
        "Open days and holidays",
        "Save",
        reverse("settings"),
        intro,
        "Saved.",
        template="settings/calendar.html",
        context={"coming": coming},
    )
    return act(request, page, CalendarForm(request), save)


class ClosedDayForm(Form):
    day = fields.Day("Date")
    name = fields.Text("Why is the office closed?", limit=100)


@staff_view(ADMINISTRATOR)
def add_closed_day(request: HttpRequest) -> HttpResponse:
    def add(data: dict[str, Any]) -> str:
        configuration.close_on(data["day"], data["name"], actor=user_of(request))
        return _after_calendar_change(request)

    page = Page("Add a single closed day", "Add the day", reverse("settings_calendar"), done="Added.")
    return act(request, page, ClosedDayForm(request), add)


@staff_view(ADMINISTRATOR)
def remove_closed_day(request: HttpRequest, pk: int) -> HttpResponse:
    closed = get_object_or_404(ClosedDay, pk=pk)

    def remove(data: dict[str, Any]) -> str:
        configuration.reopen(closed, actor=user_of(request))
        return _after_calendar_change(request)

    page = Page(
        f"Count {long_date(closed.day)} as usual?",
        "Remove the closed day",
        reverse("settings_calendar"),
        done="Removed.",
    )
    return act(request, page, Confirm(request), remove)


class MailForm(SettingsForm):
    merges = True  # Without `edits`, whose transaction would wait for the mail server.

    mail_from = fields.email("Send from this address")
    mail_host = fields.Text("Mail server (SMTP)", "Your email provider lists it, like smtp.example.com.")
    mail_port = forms.IntegerField(
        label="Port", min_value=1, max_value=65535, widget=forms.NumberInput({"class": "narrow"})
    )
    mail_security = fields.one_of("Security", Office.Security.choices)
    mail_username = fields.Text("User name", required=False, attrs={"autocomplete": "off"})
    mail_password = forms.CharField(
        label="Password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        if self.initial["mail_password"]:
            hint = "Leave blank to keep the saved one, unless you change the server or user name."
            self.fields["mail_password"].help_text = hint

    def clean(self) -> None:
        data = self.cleaned_data
        # The saved password must not follow the form to another server.
        if not data.get("mail_password") and all(
            data.get(name) == self.initial[name] for name in ("mail_host", "mail_username")
        ):
            data.pop("mail_password", None)


@staff_view(ADMINISTRATOR)
def mail(request: HttpRequest) -> HttpResponse:
    """Not through `act`: the test must not hold a transaction open, and the settings stay if it fails."""
    form, user = MailForm(request), user_of(request)
    if form.is_sent():
        try:
            configuration.change(form.cleaned_data, actor=user)
            configuration.send_test_mail(actor=user)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, f"A test went to {user.email}. Check that it arrives. Letters now go by email.")
            return redirect("settings")
    intro = "Until a test succeeds, every letter goes to the print tray and counts only when it is recorded as sent."
    return show(request, Page("Mail server", "Save and send me a test", reverse("settings"), intro), form)
