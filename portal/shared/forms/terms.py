"""A permit's terms, asked the same way on approving, amending and adding a phase."""

from typing import Any

from cases.formatting import long_date
from cases.law import law
from ordinance.project import LandDivision
from permits.models import Permit
from permits.services.assurances.estimates import estimate_total
from permits.terms import Terms
from portal.shared.forms import fields
from portal.shared.forms.base import Form, folded, only_when, side_by_side
from reviews.assessment import Assessment
from reviews.models import StandardText


class TermsForm(Form):
    """Built up from the parts that a kind of application needs. Each `ask_` adds its fields to the layout."""

    layout: list[Any]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.layout = []

    def ask_conditions(self, label: str) -> None:
        self.library = {str(each.pk): each for each in StandardText.objects.filter(use=StandardText.Use.CONDITION)}
        self.fields["conditions"] = fields.Lines(label, required=False, rows=3)
        self.layout.append("conditions")
        if self.library:
            choices = [(pk, f"{each.title}: {each.text}") for pk, each in self.library.items()]
            self.fields["standard"] = fields.any_of("Standard conditions", choices, required=False)
            self.layout.append(folded("Add standard conditions from the library", "standard"))

    def conditions(self) -> list[str]:
        if "conditions" not in self.fields:
            return []
        chosen = [self.library[pk] for pk in self.cleaned_data.get("standard", [])]
        cited = [f"{each.text} ({each.section})" if each.section else each.text for each in chosen]
        return [*self.cleaned_data["conditions"], *cited]

    def ask_terms(self, found: Assessment, *, later_phase: bool = False) -> None:
        answers = found.answers
        finish = (
            f"The applicant expects the site to be stabilized by {long_date(answers.finish_on)}. "
            if answers.finish_on
            else ""
        )
        self.fields["expires_on"] = fields.Day("Permit expires", f"{finish}Month/day/year.")
        self.fields["engineer_waived"] = fields.check(
            "Waive the project engineer",
            f"For a site with limited risk that needs no engineering oversight ({law().cite('project_engineer')}).",
        )
        self.initial.setdefault("expires_on", answers.finish_on)
        self.initial.setdefault("engineer_waived", found.scope.small_job and not answers.engineer.name)
        self.layout += ["expires_on", "engineer_waived"]
        if not answers.publicly_funded:
            self.fields["assurance"] = fields.one_of(
                "Financial assurance", [("none", "None required"), ("required", "Required")]
            )
            self.fields["estimate_cents"] = fields.Money("Estimated cost of the plans", required=False)
            self.fields["assurance_cents"] = fields.Money("Amount required", required=False)
            for name in ("estimate_cents", "assurance_cents"):
                self.expected.add(name)
            self.initial.setdefault("estimate_cents", None if later_phase else self.case and estimate_total(self.case))
            self.initial.setdefault("assurance", "none" if found.scope.small_job else None)
            self.layout += [
                "assurance",
                only_when("assurance", ["required"], side_by_side("estimate_cents", "assurance_cents")),
            ]
        if not later_phase and found.scope.stormwater_plan and answers.land_division != LandDivision.NONE:
            self.fields["impervious_allowance_sq_ft"] = fields.Area(
                "Hard surface that the plan allows for house lots, in all",
                "Lots within this allowance need no stormwater plan of their own.",
                required=False,
            )
            self.initial.setdefault("impervious_allowance_sq_ft", answers.other_impervious_sq_ft)
            self.layout.append("impervious_allowance_sq_ft")
        if not later_phase:
            self.fields["phase"] = fields.Text(
                "Name of this phase", "Like “Phase A: grading”.", limit=60, required=False
            )
            self.layout.append(folded("The work will be permitted in phases", "phase"))
        self.ask_conditions("Special conditions")

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("assurance") == "required" and "assurance_cents" in data and not data["assurance_cents"]:
            self.add_error("assurance_cents", "Enter the amount, or choose “None required”.")

    def terms(self) -> Terms:
        data = self.cleaned_data
        required = data.get("assurance") == "required"
        return Terms(
            expires_on=data["expires_on"],
            phase=data.get("phase", ""),
            special_conditions=self.conditions(),
            engineer_waived=data["engineer_waived"],
            assurance_cents=data["assurance_cents"] if required else 0,
            estimate_cents=data["estimate_cents"] if required else None,
            impervious_allowance_sq_ft=data.get("impervious_allowance_sq_ft"),
        )

    def ask_amended_terms(self, permit: Permit) -> None:
        assert permit.expires_on
        self.fields["expires_on"] = fields.Day("Permit expires", f"It now runs through {long_date(permit.expires_on)}.")
        self.fields["engineer_waived"] = fields.check("Waive the project engineer")
        self.layout += ["expires_on", "engineer_waived"]
        self.ask_conditions("Special conditions, in full")
        now = {"expires_on": permit.expires_on, "engineer_waived": permit.engineer_waived}
        self.initial = {**now, "conditions": permit.special_conditions, **self.initial}
