"""Correcting what is on record about a site under construction."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.urls import reverse

from accounts.models import User
from cases.access import FIELD
from cases.formatting import date_and_time, long_date
from cases.models import Case, Event
from permits.models.construction import Duty, Inspection, LogPlace, Rainfall, Repair, SiteNotice, Work
from permits.models.construction.log import Excuse
from permits.models.construction.work import NoticePoint
from permits.services.construction import log_corrections, work_corrections
from permits.services.construction.notices import MEETING, WAIVER
from portal.construction.rain import RainForm
from portal.construction.site import site_url
from portal.shared.corrections.by_service import ByService
from portal.shared.corrections.kinds import Row
from portal.shared.forms import fields
from portal.shared.forms.base import Form, side_by_side
from portal.shared.forms.moments import MomentForm
from portal.shared.rules import By


class OnSite(ByService[Row]):
    needs = FIELD

    def back(self, row: Row) -> str:
        return site_url(case) if (case := self.case_of(row)) else reverse("sites")


class StartForm(Form):
    start_on = fields.Day("Date work starts, or began")
    notified_on = fields.Day("Date the office was told", "Leave it empty if there was no notice.", required=False)


class Start(OnSite[Work]):
    model, slug = Work, "start"
    via = "permit__case"
    related = ("permit",)
    asks, corrects = StartForm, staticmethod(work_corrections.start)
    strikes = staticmethod(work_corrections.strike_start)
    mistake = "The site goes back to having no start on record, and owes no inspections."

    def title(self, row: Work) -> str:
        return f"Start of work on {long_date(row.start_on)}, under permit {row.permit.number}"

    def is_offered(self, row: Work, user: User) -> bool:
        return not row.resumed


class StabilizedForm(Form):
    stabilized_on = fields.Day("Date it was found stabilized")


class Stabilized(OnSite[Work]):
    model, slug = Work, "stabilized"
    via = "permit__case"
    related = ("permit",)
    asks, corrects = StabilizedForm, staticmethod(work_corrections.stabilized)
    strikes = staticmethod(work_corrections.strike_stabilized)
    mistake = (
        "Inspections are owed as if there had been no finding. If the cover has failed since, record that instead."
    )

    def title(self, row: Work) -> str:
        return f"Finding that the site is stabilized, under permit {row.permit.number}"

    def is_offered(self, row: Work, user: User) -> bool:
        return row.stabilized_on is not None


class Resumed(OnSite[Work]):
    model, slug = Work, "resumed"
    via = "permit__case"
    strikes = staticmethod(work_corrections.strike_resumed)
    mistake = "The site counts as stabilized all along."

    def title(self, row: Work) -> str:
        return f"Finding on {long_date(row.start_on)} that the site is no longer stabilized"

    def is_offered(self, row: Work, user: User) -> bool:
        return row.resumed


class RequiredLog(OnSite[Work]):
    model, slug = Work, "required-log"
    via = "permit__case"
    strikes = staticmethod(work_corrections.strike_required_log)
    mistake = "The site owes no log, and has missed nothing."

    def title(self, row: Work) -> str:
        return "The office's requirement to keep an inspection log"

    def is_offered(self, row: Work, user: User) -> bool:
        return row.log_from is not None


class NoticeForm(Form):
    what = fields.LongText("What and where", rows=2)
    happens_on = fields.Day("Date it happened, or is planned")
    notified_on = fields.Day("Date the office was told")


class Notice(OnSite[SiteNotice]):
    model, slug = SiteNotice, "site-notice"
    via = "permit__case"
    asks, corrects = NoticeForm, staticmethod(work_corrections.notice)
    strikes = staticmethod(work_corrections.strike_notice)
    mistake = "It comes off the Construction page and Today."

    def title(self, row: SiteNotice) -> str:
        return f"Notice: {row.get_kind_display().lower()}, {long_date(row.happens_on)}"


class PointForm(Form):
    step = fields.Text("Step", limit=200)
    working_days = forms.IntegerField(
        label="Working days of notice", widget=forms.TextInput({"inputmode": "numeric", "class": "narrow"})
    )


class Point(OnSite[NoticePoint]):
    model, slug = NoticePoint, "notice-point"
    via = "permit__case"
    asks, corrects = PointForm, staticmethod(work_corrections.point)
    strikes = staticmethod(work_corrections.strike_point)
    mistake = "The holder need not give notice of it."

    def title(self, row: NoticePoint) -> str:
        return f"Step that needs notice: {row.step}"


class DutyForm(Form):
    where = fields.Text("Where on the site", required=False)
    began_on = fields.Day("Date it began")
    done_on = fields.Day("Date it was done", "Leave it empty if it is not done.", required=False)
    done_note = fields.LongText("What was done", rows=2, required=False)


class DatedDuty(OnSite[Duty]):
    model, slug = Duty, "duty"
    via = "permit__case"
    asks, corrects = DutyForm, staticmethod(work_corrections.duty)
    strikes = staticmethod(work_corrections.strike_duty)
    mistake = "It is no longer owed."

    def title(self, row: Duty) -> str:
        return f"{row}, from {long_date(row.began_on)}"


class EntryForm(MomentForm):
    inspector = fields.Text("Inspector's name")
    credential = fields.Text("License or certificate number", limit=100, required=False)
    weather = fields.Text("Weather", required=False)
    phase = fields.Text("Stage of the work")
    notes = fields.LongText("Other findings, and action taken", rows=3, required=False)
    layout = [side_by_side("day", "time"), "inspector", "credential", "weather", "phase", "notes"]


class LogEntry(OnSite[Inspection]):
    model, slug = Inspection, "inspection"
    related = ("strike",)
    asks, corrects = EntryForm, staticmethod(log_corrections.inspection)
    at = "inspected_at"
    strikes = staticmethod(log_corrections.strike_inspection)
    mistake = "The entry stays in the log, marked as struck. It no longer counts, and its repairs are no longer owed."

    def title(self, row: Inspection) -> str:
        return f"{row.title}, {date_and_time(row.inspected_at)}"

    def is_offered(self, row: Inspection, user: User) -> bool:
        return not row.is_struck

    def back(self, row: Inspection) -> str:
        return row.get_absolute_url()


class RepairForm(MomentForm):
    needed = fields.LongText("What and where", rows=2)
    day = fields.Day("Date it is due", "")
    layout = ["needed", side_by_side("day", "time")]


class RepairNeeded(OnSite[Repair]):
    model, slug = Repair, "repair"
    via = "inspection__case"
    related = ("inspection__strike",)
    asks, corrects = RepairForm, staticmethod(log_corrections.repair)
    at = "due_at"
    strikes = staticmethod(log_corrections.strike_repair)
    mistake = "The inspection will show that practice as good, and no repair is owed."

    def title(self, row: Repair) -> str:
        return f"Repair found on {long_date(row.inspection.inspected_at)}: {row.practice.lower()}"

    def is_offered(self, row: Repair, user: User) -> bool:
        return not row.inspection.is_struck


class RepairDoneForm(MomentForm):
    done_note = fields.LongText("What was done", rows=2)
    layout = ["done_note", side_by_side("day", "time")]


class RepairDone(OnSite[Repair]):
    model, slug = Repair, "repair-done"
    via = "inspection__case"
    asks, corrects = RepairDoneForm, staticmethod(log_corrections.repair_done)
    at = "done_at"
    strikes = staticmethod(log_corrections.strike_repair_done)
    mistake = "The repair is owed again, by the time that it had."

    def title(self, row: Repair) -> str:
        return f"Repair done on {long_date(row.done_at or row.due_at)}: {row.practice.lower()}"

    def is_offered(self, row: Repair, user: User) -> bool:
        return row.done_at is not None


class Excused(OnSite[Excuse]):
    model, slug = Excuse, "excuse"
    strikes = staticmethod(log_corrections.strike_excuse)
    mistake = "The inspection counts as missed again."

    def title(self, row: Excuse) -> str:
        return f"Excuse for the inspection due {long_date(row.due_on)}"


class Place(OnSite[LogPlace]):
    model, slug = LogPlace, "log-place"
    strikes = staticmethod(log_corrections.strike_log_place)
    mistake = "The log counts as kept where it was before."

    def title(self, row: LogPlace) -> str:
        return f"Log kept {row.get_place_display().lower()}, from {long_date(row.since)}"


class Rain(OnSite[Rainfall]):
    model, slug = Rainfall, "rain"
    asks, corrects = RainForm, staticmethod(log_corrections.rain)
    at = "ended_at"
    strikes = staticmethod(log_corrections.strike_rain)
    mistake = "No inspection is owed because of this reading."

    def title(self, row: Rainfall) -> str:
        return f"{row.gauge} gauge: {row.inches} inches of rain on {long_date(row.day)}"

    def initial(self, row: Rainfall) -> dict[str, Any]:
        return super().initial(row) | {"no_runoff": not row.ran_off}

    def on_case(self, case: Case) -> Iterable[Rainfall]:
        return {each.day: each for each in case.rainfalls.all()}.values()

    def apply(self, row: Rainfall, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        data["ran_off"] = not data.pop("no_runoff")
        super().apply(row, data, reason=reason, confirmed=confirmed, by=by)


class Oversight(OnSite[Event]):
    model, slug = Event, "oversight"
    strikes = staticmethod(work_corrections.strike_oversight)
    mistake = "It comes off the Construction page. If only its details were wrong, record it again there."

    def title(self, row: Event) -> str:
        return f"{row.summary}, {long_date(row.happened_on)}"

    def on_case(self, case: Case) -> Iterable[Event]:
        return case.events.filter(kind__in=[MEETING, WAIVER])

    def is_offered(self, row: Event, user: User) -> bool:
        return not row.struck_on and (row.kind == MEETING or (row.kind == WAIVER and user.is_reviewer))
