"""What a reviewer fills in to approve each kind of application."""

from decimal import Decimal

from crispy_forms.layout import Fieldset

from cases import clock
from cases import fees as schedule
from cases.formatting import dollars
from cases.law import law
from ordinance.review import Kind
from portal.shared.forms import fields
from portal.shared.forms.terms import TermsForm
from reviews.approval import Approval
from reviews.assessment import Assessment
from reviews.kinds.shoreland import relies_on_existing
from reviews.models import Application
from reviews.services.contributions import price_contribution


class DecisionForm(TermsForm):
    def ask_contribution(self, found: Assessment) -> None:
        rates = schedule.contribution_rates_on(clock.today())
        self.fields["watershed"] = fields.Text("Watershed where it will be spent", limit=100, required=False)
        self.initial["watershed"] = found.answers.watershed
        for rate in rates:
            hint = f"{dollars(rate.cents)} per {rate.unit}"
            self.fields[f"practice_{rate.pk}"] = fields.Number(rate.practice, hint, suffix=rate.unit, required=False)
        legend = "Contribution: the practices that the site would have needed"
        if not rates:
            legend = "Contribution: an administrator must first publish its schedule in Settings"
        self.layout.append(Fieldset(legend, *(f"practice_{rate.pk}" for rate in rates), "watershed"))

    def contribution(self) -> list[tuple[str, int]]:
        quantities: dict[int, Decimal] = {
            int(name.removeprefix("practice_")): value
            for name, value in self.cleaned_data.items()
            if name.startswith("practice_")
        }
        return price_contribution(quantities, clock.today())

    def ask_approval(self, found: Assessment) -> None:
        kind, answers = found.scope.kind, found.answers
        if kind in (Kind.APPLICABILITY_EXEMPTION, Kind.TECHNICAL_EXEMPTION):
            self.fields["provisions"] = fields.LongText("Exempt from", "Narrow it if you grant only part.", rows=3)
            self.initial["provisions"] = answers.provisions
            self.layout.append("provisions")
        if kind == Kind.TECHNICAL_EXEMPTION:
            criteria = [
                (key, f"{each.title} ({each.section})") for key, each in law().lists["exemption_criteria"].items()
            ]
            self.fields["criteria_met"] = fields.any_of(
                "Criteria that you find are met", criteria, initial=answers.criteria
            )
            self.layout.append("criteria_met")
            if not answers.publicly_funded:
                self.ask_contribution(found)
        if relies_on_existing(found.scope):
            self.fields["setbacks_confirmed"] = fields.check(
                "I have confirmed the lawful existing surface, and that the work keeps to the building envelope or "
                f"setbacks ({law().cite('shoreland_existing')})",
                required=True,
            )
            self.layout.append("setbacks_confirmed")
        if kind == Kind.PERMIT:
            self.ask_terms(found)
            self.fields["issue_when_ready"] = fields.check(
                "Issue the permit with this letter if the fee, assurance and contacts are in", initial=True
            )
        elif kind != Kind.PRELIMINARY_LETTER:
            self.ask_conditions("Conditions")
        self.ask_remarks()
        self.layout += ["issue_when_ready"] if kind == Kind.PERMIT else []

    def ask_remarks(self) -> None:
        self.fields["remarks"] = fields.LongText("Remarks for the letter", required=False, rows=2)
        self.layout.append("remarks")

    def approval(self) -> Approval:
        is_permit = "expires_on" in self.fields
        plain = {name: value for name, value in self.cleaned_data.items() if name in Approval.model_fields}
        built = {
            "terms": self.terms() if is_permit else None,
            "conditions": [] if is_permit else self.conditions(),
            "contribution": self.contribution(),
        }
        return Approval(**{**plain, **built})


def ask_change_approval(form: DecisionForm, application: Application) -> None:
    permit, answers = application.about_permit, application.filed.answers
    assert permit
    match application.kind:
        case Kind.AMENDMENT:
            form.initial["expires_on"] = answers.requested_expiry or permit.expires_on
            form.ask_amended_terms(permit)
        case Kind.PLAN_CHANGE:
            if plans := [(plan.pk, f"{plan.label}: {plan.name}") for plan in permit.plans.all()]:
                hint = "Leave all unchecked if the new sheets only add to them."
                form.fields["superseded"] = fields.any_of(
                    "Approved plans that this replaces", plans, hint, required=False
                )
                form.layout.append("superseded")
            form.ask_conditions("Conditions to add to the permit")
        case Kind.PARTIAL_RELEASE:
            hint = (
                f"The holder asked for {dollars(answers.release_cents or 0)} of the {dollars(permit.held_cents)} held."
            )
            form.fields["release_cents"] = fields.Money("Amount to release", hint, initial=answers.release_cents)
            form.layout.append("release_cents")
    form.ask_remarks()
