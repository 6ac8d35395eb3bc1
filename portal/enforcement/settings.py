"""Who may cite, the deposit schedule, the court, the attorney and the time to appeal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from accounts.models import User
from accounts.refusals import Refused
from cases import clock
from cases.access import ADMINISTRATOR, FIELD
from cases.law import law, local, local_label
from cases.models.appeal_limit import AppealLimit
from enforcement.models import CitationAuthority, DepositRate, LegalOffices
from enforcement.services import configuration
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import by, staff_view


def _page(title: str, intro: str = "", button: str = "Save") -> Page:
    return Page(title, button, reverse("settings_enforcement"), intro, "Saved.")


@staff_view(ADMINISTRATOR)
def index(request: HttpRequest) -> HttpResponse:
    today, practices = clock.today(), law().lists["prohibited_practices"]
    schedule = DepositRate.schedule(today)
    context = {
        "offices": LegalOffices.load(),
        "limit": AppealLimit.objects.first(),
        "authorities": CitationAuthority.objects.select_related("officer").reverse(),
        "deposits": [(entry, schedule.get(key)) for key, entry in practices.items()],
        "coming": [(practices[rate.practice], rate) for rate in DepositRate.objects.filter(effective_on__gt=today)],
    }
    return render(request, "enforcement/settings.html", context)


class OfficesForm(Form):
    court_name = fields.Text("Court that hears citations", required=False)
    court_address = fields.Address("The court's address", required=False)
    court_is_municipal = fields.check("It is a municipal court", "Its citations need a date of birth.")
    attorney_name = fields.Text("Attorney", required=False)
    attorney_address = fields.Address("The attorney's address", required=False)
    board_address = fields.Address("Address of the Board of Appeals", "If it is not the office's.", required=False)


@edits
@staff_view(ADMINISTRATOR)
def offices(request: HttpRequest) -> HttpResponse:
    form = OfficesForm(request, initial=vars(LegalOffices.load()))
    page = _page("The court, the attorney and the Board of Appeals")
    return act(request, page, form, lambda data: configuration.set_offices(**data, **by(request)))


class LimitForm(Form):
    days = fields.Number("Days to appeal", "Calendar days after the date of the letter.", required=False)


@edits
@staff_view(ADMINISTRATOR)
def appeal_limit(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> None:
        if (days := data["days"]) is not None and days % 1:
            raise Refused("Enter a whole number of days.", field="days")
        configuration.set_appeal_limit(None if days is None else int(days), **by(request))

    limit = AppealLimit.objects.first()
    intro = "The ordinance sets no limit. Enter one only if the Board of Appeals has. New letters will state it."
    return act(
        request, _page("Time to appeal", intro), LimitForm(request, initial={"days": limit and limit.days}), save
    )


@edits
@staff_view(ADMINISTRATOR)
def deposits(request: HttpRequest) -> HttpResponse:
    form = Form(request, initial=DepositRate.schedule(clock.today()))
    for key, entry in law().lists["prohibited_practices"].items():
        form.fields[key] = fields.Money(entry.title, entry.section, required=False)
    form.fields["effective_on"] = fields.Day("In effect from", initial=clock.today)
    intro = local(
        "Enter the amounts that the Village Board adopted, with all assessments. One left empty cannot be cited."
    )
    return act(
        request,
        _page("Schedule of cash deposits", intro),
        form,
        lambda data: configuration.set_deposits(data, effective_on=data.pop("effective_on"), **by(request)),
    )


class AuthorityForm(Form):
    title = fields.Text("Their title", "As it should appear on a citation.", limit=100)
    granted_in = fields.Text(local_label("The Village Board's resolution or minutes"))
    on = fields.Day(local_label("Date the Village Board acted"))


@staff_view(ADMINISTRATOR)
def authorize(request: HttpRequest) -> HttpResponse:
    staff, form = {str(each.pk): each for each in User.objects.holding(*FIELD.staff)}, AuthorityForm(request)
    choices = [(pk, each.name) for pk, each in staff.items()]
    form.fields = {"officer": fields.one_of("Who?", choices), **form.fields}
    intro = (
        f"Only the {law().governing_body} can grant this ({law().cite('citation_authority')}). Record what it decided."
    )
    return act(
        request,
        _page("Record authority to issue citations", intro),
        form,
        lambda data: configuration.authorize(staff[data.pop("officer")], **data, **by(request)),
    )


class RevokedForm(Form):
    revoked_in = fields.Text(local_label("The Village Board's resolution or minutes"))
    on = fields.Day(local_label("Date the Village Board acted"))


@staff_view(ADMINISTRATOR)
def end_authority(request: HttpRequest, pk: int) -> HttpResponse:
    authority = get_object_or_404(CitationAuthority, pk=pk)
    page = _page(f"Record that {authority.officer.name} may no longer cite", "Citations already issued stand.")
    return act(
        request, page, RevokedForm(request), lambda data: configuration.end_authority(authority, **data, **by(request))
    )
