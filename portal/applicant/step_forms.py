"""One form for each part of an application."""

from collections.abc import Callable
from typing import Any

from crispy_forms.layout import Fieldset

from cases import clock
from cases.models import Party
from ordinance.review import Kind
from ordinance.submittals import WAIVABLE
from portal.changes.questions import ask_change
from portal.forms import fields
from portal.forms.answers import AnswersForm, person
from portal.forms.base import folded, only_when
from portal.forms.pins import with_picker
from portal.shoreland.questions import ask_existing_work, ask_lot, ask_surfaces
from reviews import slips
from reviews.answers import Answers, Person
from reviews.assessment import Assessment


class StepForm(AnswersForm):
    intro = ""
    filed: Answers | None = None  # The version that this changes or starts from.

    def changes(self, answers: Answers) -> dict[str, Any]:
        changes = super().changes(answers)
        if installer := self.cleaned_data.get("installer"):
            changes["owner_installs"] = installer == "owner"
        if changes.get("owner_installs"):
            changes["contractor"] = Person()
        return changes

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if data.get("installer") == "other":
            for name in ("contractor_name", "contractor_address", "contractor_phone"):
                if data.get(name) == "":
                    self.add_error(name, "Fill this in.")
        if (
            data.get("installer") == "owner"
            and self.case
            and self.case.opened_on
            and not self.known.owner.can_be_reached
        ):
            self.add_error("installer", "We need the landowner's address and phone. Add them on the People page first.")
        if "criteria" in self.fields and (beyond := slips.beyond_an_exemption(data.get("provisions", ""))):
            self.add_error("provisions", beyond)

    def doubt(self) -> str:
        """About what has just been typed."""
        start_on = self.cleaned_data.get("start_on")
        was_filed = self.filed and self.filed.start_on == start_on
        return "" if self.confirmed or was_filed else slips.started_long_ago(start_on, clock.today())


def _site(form: StepForm, found: Assessment) -> None:
    form.ask(found.answers, required=["title"], optional=["tax_keys", "address", "right_of_way", "pin"])
    form.expected.add("tax_keys")
    subdivision = form.ask_subdivision(found.answers)
    form.layout = ["title", "tax_keys", "address", *subdivision, folded("The work is along a road", "right_of_way")]
    form.layout.append(folded("Mark the site on the map", *with_picker()))


def _owner(form: StepForm, found: Assessment) -> None:
    form.intro = "The landowner is the applicant, and our letters go to them."
    if form.case and form.case.opened_on:
        form.intro += f" On this case that is {form.case.owner}. Their address and phone are on the case's People page."
        form.ask(found.answers, required=["owner_type"])
        return
    form.ask(
        found.answers,
        required=["owner_type", "owner_name", "owner_address", "owner_phone"],
        optional=["owner_organization", "owner_email"],
    )
    form.fields["owner_name"].help_text = "The owner, or the person who signs for a company or other body."
    form.expected.add("owner_organization")
    if form.case and form.case.owner and form.case.owner.user_id == form.request.user.pk:  # Their own details.
        for part, purpose in (("name", "name"), ("phone", "tel"), ("email", "email")):
            form.fields[f"owner_{part}"].widget.attrs["autocomplete"] = purpose
    bodies = [key for key, _ in form.fields["owner_type"].choices if key != "individual"]  # type: ignore[attr-defined]
    form.layout = ["owner_type", only_when("owner_type", bodies, "owner_organization")]
    form.layout += ["owner_name", "owner_address", "owner_phone", "owner_email"]


def _work(form: StepForm, found: Assessment) -> None:
    flags = ["new_road", "bmp_maintenance", "publicly_funded"]
    form.ask(found.answers, required=["description", "activity", "land_division"], optional=flags)
    form.layout = ["description", "activity", "land_division", Fieldset("Check any that are true", *flags)]


def _quantities(form: StepForm, found: Assessment) -> None:
    hard = ["other_impervious_sq_ft", "built_since_1998_sq_ft"]
    earth = ["excavation_cu_yd", "fill_cu_yd", "linear_ft", "open_cut_ft"]
    form.ask(found.answers, required=["disturbed_sq_ft"], optional=["new_impervious_sq_ft", *hard, *earth])
    form.layout = [
        "disturbed_sq_ft",
        "new_impervious_sq_ft",
        folded("There is other hard surface, built or planned", *hard),
        folded("The work has digging, filling, pipes or ditches", *earth),
    ]


def _contacts(form: StepForm, found: Assessment) -> None:
    answers = found.answers
    if found.scope.small_job:
        form.fields["installer"] = fields.one_of(
            "Who will put up and maintain the erosion controls?",
            [("owner", "The landowner"), ("other", "A contractor or someone else")],
        )
        if answers.owner_installs or (answers.contractor.name and answers.contractor == answers.owner):
            form.initial["installer"], answers = "owner", answers.changed({"contractor": Person()})
        elif answers.contractor != Person():
            form.initial["installer"] = "other"
        form.ask(answers, optional=person("contractor"))
        for name in ("contractor_name", "contractor_address", "contractor_phone"):
            form.expected.add(name)
        form.layout = ["installer", only_when("installer", ["other"], *person("contractor"))]
        return
    form.intro = "Name the people you have so far. We need the installer before we can issue a permit."
    required = ["engineer_name", "engineer_address", "engineer_phone"] if found.scope.kind is Kind.PERMIT else []
    everyone = [*person("engineer"), *person("contractor"), *person("inspector")]
    form.ask(answers, required=required, optional=[name for name in everyone if name not in required])
    form.layout = [
        Fieldset(Party.Role.ENGINEER.label, *person("engineer")),
        folded(Party.Role.CONTRACTOR.label, *person("contractor")),
        folded(f"{Party.Role.INSPECTOR.label} (not the installer)", *person("inspector")),
    ]


def _documents(form: StepForm, found: Assessment) -> None:
    slots = form.ask_documents(found.answers, found.submittals)
    form.layout = [*slots, *form.ask_additions(found.answers, form.filed.documents if form.filed else ())]
    waivable = [(each.kind, each.entry.title) for each in found.submittals if each.kind in WAIVABLE]
    if waivable:
        hint = "We may waive it if the site map shows that it is not needed yet."
        form.fields["waiver_requests"] = fields.any_of("Ask us to waive a plan", waivable, hint, required=False)
        form.initial["waiver_requests"] = found.answers.waiver_requests
        form.layout = [*form.layout, "waiver_requests"]


def _lot(form: StepForm, found: Assessment) -> None:
    form.ask(found.answers, required=["description"])
    form.layout = ["description", *ask_lot(form, found.answers)]


def _surfaces(form: StepForm, found: Assessment) -> None:
    form.layout = [*ask_surfaces(form, found.answers), *ask_existing_work(form, found.answers)]


def _change(form: StepForm, found: Assessment) -> None:
    if found.scope.kind.changes_a_permit:
        form.layout = ask_change(form, found.scope.kind, found.answers)


def _plain(*required: str, optional: tuple[str, ...] = ()) -> Callable[[StepForm, Assessment], None]:
    return lambda form, found: form.ask(found.answers, required=required, optional=optional)


SHAPES: dict[str, Callable[[StepForm, Assessment], None]] = {
    "site": _site,
    "owner": _owner,
    "work": _work,
    "quantities": _quantities,
    "schedule": _plain("start_on", "finish_on"),
    "narrative": _plain("sequence", "controls", "stabilization"),
    "plat": _plain("plat_version"),
    "agency": _plain("agency", "agency_contact", "provisions"),
    "exemption": _plain(
        "provisions", "criteria", "justification", "exempt_sq_ft", optional=("special_consideration", "watershed")
    ),
    "lot": _lot,
    "surfaces": _surfaces,
    "change": _change,
    "contacts": _contacts,
    "documents": _documents,
}
