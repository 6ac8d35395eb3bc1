"""The dated duties to stabilize soil, and the finding that a site is stabilized."""

from django.http import HttpRequest, HttpResponse

from cases import clock, parsing
from cases.access import FIELD
from cases.law import law
from ordinance.site_duties import CHANNELS, CROPLAND, duty_text
from permits.models import Permit
from permits.models.construction import Duty
from permits.services.construction import stabilization
from permits.services.construction.guards import HOLDER_OR_FIELD
from portal.construction.site import site_url
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import HOLDER_READS, Form, ReasonForm, only_when
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by

_HAPPENINGS = {
    "stockpile": "Soil was stockpiled",
    "final_grading": "An area got its final grade and topsoil",
    "inactive": "Work has stopped",
    CROPLAND: "The site has cropland that will not be graded",
    CHANNELS: "A ditch or swale was opened",
}


class DutyForm(Form):
    kind = fields.one_of("What has happened?", _HAPPENINGS.items())
    where = fields.Text("Where on the site", required=False)
    on = fields.Day("Date it happened", initial=clock.today)
    layout = ["kind", "where", only_when("kind", [kind for kind in _HAPPENINGS if kind != CROPLAND], "on")]


@about(Permit, HOLDER_OR_FIELD)
def start_duty(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = "Each of these starts a time to stabilize the soil. We work out the date and remind you."
    page = Page("Add a dated duty", "Add it", site_url(permit.case), intro, "Added.")
    form = DutyForm(request, case=permit.case)
    return act(
        request,
        page,
        form,
        lambda data: stabilization.start_duty(permit, **data, confirmed=form.confirmed, **by(request)),
    )


class DutyDoneForm(Form):
    note = fields.LongText("What was done", "Or why it is no longer needed: the pile is gone, or work resumed.", rows=2)
    on = fields.Day("Date", initial=clock.today)
    documents = Attachments("Photos", required=False)


@about(Duty, HOLDER_OR_FIELD)
def finish_duty(request: HttpRequest, duty: Duty) -> HttpResponse:
    page = Page(str(duty), "Record it as done", site_url(duty.case), duty_text(duty.kind, law()), "Recorded.")
    form = DutyDoneForm(request, case=duty.case)
    return act(request, page, form, lambda data: stabilization.finish_duty(duty, **data, **by(request)))


class DutyDateForm(Form):
    due_on = fields.Day("Due by the end of")
    reason = fields.LongText("Why this date", "Such as the freeze that is forecast, or days lost to rain.", rows=2)


@edits
@about(Duty, FIELD)
def date_duty(request: HttpRequest, duty: Duty) -> HttpResponse:
    page = Page(str(duty), "Send the letter", site_url(duty.case), duty_text(duty.kind, law()), "Set.", preview=True)
    form = DutyDateForm(request, case=duty.case, initial={"due_on": duty.due_on})
    return act(
        request, page, form, lambda data: stabilization.date_duty(duty, **data, confirmed=form.confirmed, **by(request))
    )


class StabilizedForm(Form):
    on = fields.Day("Date you saw it", initial=clock.today)
    cover_percent = fields.Number("Perennial cover", suffix="percent", unit=parsing.PERCENT, required=False)
    other_surfacing = fields.check("Other surfacing, such as stone or pavement, protects the soil")
    note = fields.LongText("What you found", rows=2, required=False)
    approve_removal = fields.check("Approve removal of the silt fence and other temporary practices", initial=True)
    documents = Attachments("Photos", required=False)


@about(Permit, FIELD)
def find_stabilized(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = (
        f"The earthwork is finished, at least {law().figures['stabilized_cover']} of the soil has even perennial cover "
        "or other surfacing is in place, and little can still erode. This ends the weekly and rain inspections."
    )
    page = Page("Find the site stabilized", "Send the letter", site_url(permit.case), intro, "Recorded.", preview=True)
    form = StabilizedForm(request, case=permit.case)
    form.expected.add("cover_percent")
    return act(
        request,
        page,
        form,
        lambda data: stabilization.find_stabilized(permit, **data, confirmed=form.confirmed, **by(request)),
    )


class RemovalForm(Form):
    where = fields.Text("Which may go", "On a stabilized site, leave this empty for all of them.", required=False)


@about(Permit, FIELD)
def approve_removal(request: HttpRequest, permit: Permit) -> HttpResponse:
    title = "Approve removal of temporary practices"
    page = Page(title, "Send the letter", site_url(permit.case), done="Approved.", preview=True)
    form = RemovalForm(request, case=permit.case)
    return act(request, page, form, lambda data: stabilization.approve_removal(permit, **data, **by(request)))


@about(Permit, FIELD)
def resume_work(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = "Weekly and rain inspections start again today."
    page = Page(
        "The site is no longer stabilized", "Send the letter", site_url(permit.case), intro, "Recorded.", preview=True
    )
    form = ReasonForm(request, HOLDER_READS, case=permit.case)
    return act(request, page, form, lambda data: stabilization.resume_work(permit, **data, **by(request)))
