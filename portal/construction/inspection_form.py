"""The one form for the holder's log and the Village's inspections."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest

from cases.law import law
from cases.models import Party
from permits.construction.record import Site
from permits.models.construction import Condition, Inspection
from permits.services.construction.log import Entry
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.moments import MomentForm, Time
from portal.shared.rules import can_of, user_of

_NOT_QUALIFIED = "none"


@dataclass(frozen=True)
class Practice:
    condition: forms.BoundField
    note: forms.BoundField


class InspectionForm(MomentForm):
    reason = fields.one_of("Why this inspection?", Inspection.Reason.choices)
    finished = Time("Time finished", required=False)
    inspector = fields.Text("Inspector's name")
    credential = fields.Text("License or certificate number", limit=100, required=False)
    weather = fields.Text("Weather", required=False)
    phase = fields.Text("Stage of the work", "Such as clearing, rough grading, utilities or paving.")
    photos = Attachments("Photos", required=False)
    notes = fields.LongText("Other findings, and action taken", rows=3, required=False)

    def __init__(self, request: HttpRequest, site: Site, *, by_village: bool) -> None:
        last = site.entries[-1] if site.entries else None
        self._idle = {each["key"] for each in last.findings if each["condition"] == Condition.UNUSED} if last else set()
        initial = {"phase": last.phase if last else "", **dict.fromkeys(self._idle, Condition.UNUSED)}
        super().__init__(request, case=site.case, initial=initial | _who_and_why(request, site, by_village))
        if not by_village:
            kinds = [(each.key, each.title) for each in law().lists["inspector_qualifications"].values()]
            self.fields["qualification"] = fields.one_of(
                "Qualification",
                [("", "Choose one"), *kinds, (_NOT_QUALIFIED, "None of these")],
                widget=forms.Select,
                required=site.owes_log,
            )
        for key, practice in law().lists["inspected_practices"].items():
            self.fields[key] = fields.one_of(practice.title, Condition.choices)
            self.fields[f"{key}_note"] = fields.Text(f"{practice.title}: what and where", limit=1000, required=False)

    def _practices(self, *, idle: bool) -> list[Practice]:
        keys = [key for key in law().lists["inspected_practices"] if (key in self._idle) == idle]
        return [Practice(self[key], self[f"{key}_note"]) for key in keys]

    @property
    def in_use(self) -> list[Practice]:
        return self._practices(idle=False)

    @property
    def idle(self) -> list[Practice]:
        """Those not in use last time, which the page folds away."""
        return self._practices(idle=True)

    @property
    def idle_needs_a_look(self) -> bool:
        return any(each.condition.value() != Condition.UNUSED or each.note.errors for each in self.idle)

    def entry(self) -> Entry:
        data = self.cleaned_data
        return Entry(
            inspected_at=self.moment(),
            finished_at=self.moment("finished") if data["finished"] else None,
            findings={key: (data[key], data[f"{key}_note"]) for key in law().lists["inspected_practices"]},
            qualification=data.get("qualification", ""),
            **{
                name: data[name]
                for name in ("reason", "inspector", "credential", "weather", "phase", "notes", "photos")
            },
        )


def _who_and_why(request: HttpRequest, site: Site, by_village: bool) -> dict[str, Any]:
    user, owed = user_of(request), [*site.behind, *site.due]
    if by_village:
        return {"inspector": user.name, "reason": Inspection.Reason.OTHER}
    why = {"reason": Inspection.Reason.RAIN if any(each.rain for each in owed) else Inspection.Reason.WEEKLY}
    if own := [each for each in site.entries if not each.by_village and each.recorded_by_id == user.pk]:
        return {**why, **{name: getattr(own[-1], name) for name in ("inspector", "qualification", "credential")}}
    if can_of(request).party:
        return {**why, "inspector": user.name}
    named = site.case.parties.filter(role=Party.Role.INSPECTOR, ended_on=None).first()
    return {**why, "inspector": named.name if named else ""}
