"""One form for each part of an application."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from crispy_forms.layout import HTML, Field, Fieldset, Layout
from django import forms

from cases import clock
from cases.formatting import lines, listed
from cases.law import law
from cases.models import Party
from ordinance.review import Kind
from ordinance.submittals import WAIVABLE
from portal.applications.screens import Screen
from portal.shared.forms import boxes, fields
from portal.shared.forms.answers import AnswersForm, person
from portal.shared.forms.base import folded, only_when
from portal.shared.forms.pins import with_picker
from portal.shared.forms.shoreland import ask_existing_work, ask_surfaces
from portal.shared.unsent_forms import as_form_data
from reviews import erosion_plan, slips
from reviews.answers import Answers, Person
from reviews.assessment import Assessment

_PLAN = ("measures", "covers", "sequence", "controls", "stabilization")
_POST_BOX = re.compile(r"\b(p\.? ?o\.?|post office) box\b", re.IGNORECASE)


class StepForm(AnswersForm):
    intro = ""
    by_staff = False
    needs_sketch = False
    parts: dict[str, list[str]]  # The questions of each step on the page.
    filed: Answers | None = None  # The version that this changes or starts from.

    def resume(self, typed: Mapping[str, boxes.Boxes]) -> None:
        """For a page of several steps: those left unfinished show what was typed, and the rest what is saved."""
        shown: boxes.Boxes = {}
        for key, names in self.parts.items():
            for name in names:
                shown |= boxes.among(self[name], typed[key]) if key in typed else boxes.of_initial(self[name])
        self._typed = {name: raw for name, raw in shown.items() if raw}
        if not self.is_bound:
            self.data, self.is_bound = as_form_data(self._typed), True

    def changes(self, answers: Answers) -> dict[str, Any]:
        changes = super().changes(answers)
        if self.cleaned_data.get("site_is") == "home" and "owner" in changes:
            changes["address"] = _on_one_line(changes["owner"].address)
        if changes.get("owner_type") == "individual" and "owner" in changes:  # The page has hidden that box.
            changes["owner"] = changes["owner"].model_copy(update={"organization": ""})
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
        if data.get("site_is") == "home" and _POST_BOX.search(data.get("owner_address", "")):
            self.add_error("site_is", "The work cannot be at a post office box. Choose “Somewhere else”.")
        # Staff copy what came on paper as it is.
        if all(name in data for name in _PLAN) and not self.by_staff:
            for name, gap in erosion_plan.gaps(self.known.changed({name: data[name] for name in _PLAN})).items():
                self.add_error(name, gap)
        if self.needs_sketch and data.get("documents_sketch") == []:
            self.add_error("documents_sketch", "Attach your sketch. If it is not ready, choose “Finish this later”.")
        if "criteria" in self.fields and (beyond := slips.beyond_an_exemption(data.get("provisions", ""))):
            self.add_error("provisions", beyond)

    def doubt(self) -> str:
        """About what has just been typed."""
        start_on = self.cleaned_data.get("start_on")
        was_filed = self.filed and self.filed.start_on == start_on
        return "" if self.confirmed or was_filed else slips.started_long_ago(start_on, clock.today())


def _on_one_line(address: str) -> str:
    return ", ".join(line.rstrip(",") for line in lines(address))[:200]


def _tucked(summary: str, *names: str) -> Layout:
    """Answers that we have already. Unlike `folded`, it stays shut for them, and opens only for an error."""
    has_error = " or ".join(f"form.{name}.errors" for name in names)
    start = f'<details class="fold"{{% if {has_error} %}} open{{% endif %}}><summary>{summary}</summary>'
    return Layout(HTML(start), *names, HTML("</details>"))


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
    form.layout = ["owner_type", _organization(), "owner_name", "owner_address", "owner_phone", "owner_email"]


def _organization() -> Any:
    bodies = [key for key in law().lists["owners"] if key != "individual"]
    return only_when("owner_type", bodies, "owner_organization")


def _narrative(form: StepForm, found: Assessment) -> None:
    form.intro = "Choose the pictures that fit, and we write the plan. You can read it before it is sent."
    form.ask(found.answers, optional=_PLAN[2:])
    for name, label, choices in (
        ("measures", "How will you keep soil on the site?", erosion_plan.MEASURES),
        ("covers", "How will you cover bare ground afterward?", erosion_plan.COVERS),
    ):
        pictured = [(key, f"{each.title}\n{each.purpose}") for key, each in choices.items()]
        form.fields[name] = fields.any_of(label, pictured, "Choose all that you will use.", required=False)
        form.initial[name] = getattr(found.answers, name)
        form.expected.add(name)
    own = {"sequence": "Order of work", "controls": "Keeping soil on the site", "stabilization": "Covering the ground"}
    for name, label in own.items():
        form.fields[name].label, form.fields[name].help_text = label, ""
    form.layout = [
        Field("measures", "covers", template="applications/pictures.html"),
        folded("Add to the plan in your own words", *own),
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
    required = ["engineer_name", "engineer_address", "engineer_phone"] if found.scope.kind == Kind.PERMIT else []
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
    if found.scope.small_job and not form.by_staff:
        form.fields["documents_sketch"].help_text = "A clear photo of a drawing on paper is fine."
        form.layout = [HTML('{% include "applications/example_sketch.html" %}'), *form.layout]
    waivable = [(each.kind, each.entry.title) for each in found.submittals if each.kind in WAIVABLE]
    if waivable:
        hint = "We may waive it if the site map shows that it is not needed yet."
        form.fields["waiver_requests"] = fields.any_of("Ask us to waive a plan", waivable, hint, required=False)
        form.initial["waiver_requests"] = found.answers.waiver_requests
        form.layout = [*form.layout, "waiver_requests"]


def _surfaces(form: StepForm, found: Assessment) -> None:
    form.layout = [*ask_surfaces(form, found.answers), *ask_existing_work(form, found.answers)]


# Pages that need more than their step's questions, one after another.
_SHAPES: dict[str, Callable[[StepForm, Assessment], None]] = {
    "site": _site,
    "owner": _owner,
    "narrative": _narrative,
    "surfaces": _surfaces,
    "contacts": _contacts,
    "documents": _documents,
}


def _details(form: StepForm, found: Assessment, layouts: dict[str, list[Any]]) -> None:
    """Asks only for what is not known yet, and for a homeowner's address only once."""
    answers, owner = found.answers, found.answers.owner
    if "owner_name" not in form.fields:  # The case was filed while this page was open.
        return
    form.intro = ""
    form.fields["site_is"] = fields.one_of(
        "Where is the work?", [("home", "At the mailing address above"), ("elsewhere", "Somewhere else")]
    )
    form.parts["site"].append("site_is")
    if answers.address or answers.tax_keys or answers.right_of_way:
        at_home = answers.address and answers.address == _on_one_line(owner.address)
        form.initial["site_is"] = "home" if at_home else "elsewhere"
    kinds = [("", "Choose one"), *((key, each.title) for key, each in law().lists["owners"].items())]
    hint = f"Our record names {owner.organization}." if owner.organization and not answers.owner_type else ""
    form.fields["owner_type"] = fields.one_of("Who owns the land?", kinds, hint, widget=forms.Select)
    is_own = form.case and form.case.owner and form.case.owner.user_id == form.request.user.pk
    if is_own:
        form.fields["owner_address"].widget.attrs["autocomplete"] = "street-address"
    if not (form.initial["owner_type"] or owner.organization or answers.bmp_maintenance):
        form.initial["owner_type"] = "individual"
    known = [*(["title"] if answers.title else []), *(["owner_name", "owner_email"] if is_own and owner.name else [])]
    people = ["owner_name", "owner_address", "owner_phone", "owner_email"]
    form.order_fields(["title", "owner_type", "owner_organization", *people, "site_is"])  # For the error summary.
    site = [each for each in layouts["site"] if each not in ("title", "address")]
    form.layout = [
        *([] if "title" in known else ["title"]),
        Fieldset("The landowner", "owner_type", _organization(), *(name for name in people if name not in known)),
        *(name for name in form.parts["owner"] if name not in ("owner_type", *person("owner"))),
        Fieldset("The site", "site_is", only_when("site_is", ["elsewhere"], "address"), *site),
        Fieldset("Dates", *layouts["schedule"]),
    ]
    if known:
        what = {"title": "the project's name", "owner_name": "your name", "owner_email": "your email"}
        summary = f"Change {listed((what[name] for name in known), 'or')}"
        form.layout.append(_tucked(summary, *known))


def _plan(form: StepForm, found: Assessment, layouts: dict[str, list[Any]]) -> None:
    form.needs_sketch = any(each.kind == "sketch" and each.required for each in found.submittals)
    documents = [each for each in layouts["documents"] if each != "documents_other"]
    other = folded("Attach other documents", "documents_other")
    form.layout = [*layouts["narrative"], *layouts["contacts"], *documents, other]


_JOINED = {"details": _details, "plan": _plan}


def shape(form: StepForm, screen: Screen, found: Assessment) -> None:
    form.parts, layouts = {}, {}
    for step in screen.steps:
        before, form.layout = set(form.fields), ()
        if step.key in _SHAPES:
            _SHAPES[step.key](form, found)
        shaped = list(form.layout or (name for name in form.fields if name not in before))
        rest = [each for each in step.questions if each.name not in form.fields]
        layouts[step.key] = [*shaped, *form.ask_all(found.answers, rest)]
        form.parts[step.key] = [name for name in form.fields if name not in before]
    form.layout = [part for layout in layouts.values() for part in layout]
    if screen.key in _JOINED:
        _JOINED[screen.key](form, found, layouts)
