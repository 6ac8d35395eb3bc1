"""The questions of an application, asked the same way in screening, online and on the clerk's page."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.http import HttpRequest

from ordinance.project import Activity, LandDivision
from ordinance.submittals import Submittal
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, folded
from portal.shared.forms.pins import Coordinates
from portal.shared.forms.shoreland import clean_shoreland
from reviews import kinds, slips
from reviews.answers import PEOPLE_ROLES, Answers, Person
from reviews.questions import Box, Question, said
from reviews.subdivisions import permitted_subdivisions
from reviews.versions import SUPPORTING

_DOCUMENTS = "documents_"
_SIZES = ("disturbed_sq_ft", "new_impervious_sq_ft", "lot_sq_ft", "outlot_sq_ft", "lawful_existing_sq_ft", "surfaces")
_BOXES: dict[Box, Callable[..., forms.Field]] = {
    "text": fields.Text,
    "long_text": fields.LongText,
    "tax_keys": fields.TaxKeys,
    "pin": Coordinates,
    "area": fields.Area,
    "number": fields.Number,
    "money": fields.Money,
    "day": fields.Day,
    "check": fields.check,
    "one_of": fields.one_of,
    "any_of": fields.any_of,
}


def person(role: str) -> list[str]:
    return [f"{role}_{part}" for part in Person.model_fields]


def person_fields() -> dict[str, forms.Field]:
    return {
        "name": fields.Text("Name"),
        "organization": fields.Text("Company or organization"),
        "address": fields.Address(),
        "phone": fields.phone(),
        "email": fields.email(),
    }


def _person_in(answers: Answers, role: str) -> Person:
    return Person.model_validate(getattr(answers, role, {}))


class AnswersForm(Form):
    """Asks some of the questions, and reports the result as changes to an `Answers`."""

    known = Answers()  # From the other pages, to check this one's answers against.
    copies_paper = False  # Then what is written goes in as it is, and the clerk is only asked about it.

    def ask(self, answers: Answers, *, required: Iterable[str] = (), optional: Iterable[str] = ()) -> None:
        """By name: a question's, or that of a person's part, like `owner_phone`."""
        questions, needed = kinds.questions(), list(required)
        for name in (*needed, *optional):
            if name in questions:
                self._add(questions[name], answers)
            else:
                role, _, part = name.rpartition("_")
                self.fields[name] = person_fields()[part]
                self.initial.setdefault(name, getattr(_person_in(answers, role), part))
            self.fields[name].required = name in needed

    def ask_all(self, answers: Answers, questions: Iterable[Question]) -> list[Any]:
        """Asks them as they are declared, and returns their layout."""
        layout: list[Any] = []
        in_order = questions if self.copies_paper else sorted(questions, key=lambda each: each.place)
        for (under, fold), neighbors in groupby(in_order, key=lambda each: (each.under, each.fold)):
            parts = [self._ask_one(each, answers) for each in neighbors]
            layout += [Fieldset(under, *parts)] if under else [folded(fold, *parts)] if fold else parts
        return layout

    def _ask_one(self, question: Question, answers: Answers) -> Any:
        name, required = question.name, question.required and not self.copies_paper
        if question.box != "person":
            self._add(question, answers).required = required
            return name
        needed = [f"{name}_{part}" for part in ("name", "address", "phone") if required]
        self.ask(answers, required=needed, optional=[part for part in person(name) if part not in needed])
        return (Fieldset if required else folded)(said(question.label), *person(name))

    def _add(self, question: Question, answers: Answers) -> forms.Field:
        choices = [question.choices().items()] if question.choices else []
        hint = [said(question.hint)] if question.hint else []
        self.fields[question.name] = _BOXES[question.box](said(question.label), *choices, *hint, **question.options)
        self.initial.setdefault(question.name, question.answer(answers))
        return self.fields[question.name]

    def ask_subdivision(self, answers: Answers) -> list[str]:
        """Only where there is one to choose. Returns the name to lay out, if any."""
        cases = permitted_subdivisions().exclude(pk=self.case.pk if self.case else 0)
        if not cases:
            return []
        self.fields["subdivision"] = fields.one_of(
            "Is this a house lot in one of these subdivisions?",
            [("", "No"), *((case.number, case.title) for case in cases)],
            "If so, you can use its stormwater plan instead of making your own.",
            widget=forms.Select,
            required=False,
        )
        self.initial.setdefault("subdivision", answers.subdivision)
        return ["subdivision"]

    def ask_documents(self, answers: Answers, submittals: Iterable[Submittal]) -> list[str]:
        """A missing document never stops the page from saving. Returns the names to lay out."""
        names = []
        for each in submittals:
            name, entry = _DOCUMENTS + each.kind, each.entry
            self.fields[name] = Attachments(
                entry.title, f"{entry.text} {entry.section and f'({entry.section})'}", required=False
            )
            if each.required:
                self.expected.add(name)
            self.initial[name] = answers.documents.get(each.kind, [])
            names.append(name)
        return names

    def ask_additions(self, answers: Answers, filed: Iterable[str]) -> list[Any]:
        """A new file supersedes those of its kind that were `filed` before, unless the sender says otherwise."""
        slots = {name.removeprefix(_DOCUMENTS): str(self.fields[name].label) for name in self.document_slots}
        if not (choices := [(kind, slots[kind]) for kind in filed if kind in slots and kind not in SUPPORTING]):
            return []
        self.fields["additions"] = fields.any_of("Keep the earlier files of", choices, required=False)
        self.initial["additions"] = answers.additions
        return [folded("A new file only adds sheets, and replaces nothing", "additions")]

    @property
    def document_slots(self) -> list[str]:
        return [name for name in self.fields if name.startswith(_DOCUMENTS)]

    def clean(self) -> None:
        data = self.cleaned_data
        clean_shoreland(self)
        self._check_sizes()
        if "tax_keys" in data and "right_of_way" in data and not (data["tax_keys"] or data["right_of_way"]):
            self.add_error("tax_keys", "Enter a tax key, or describe the stretch of road.")
        if data.get("start_on") and data.get("finish_on") and data["finish_on"] < data["start_on"]:
            self.add_error("finish_on", "This cannot be before work starts.")
        if "linear_ft" in data and (data.get("open_cut_ft") or 0) > (data["linear_ft"] or 0):
            self.add_error("open_cut_ft", "This cannot be more than the whole length.")
        if data.get("owner_type") not in (None, "", "individual") and data.get("owner_organization") == "":
            self.add_error("owner_organization", "Enter the name of the company or body that owns the land.")

    def _check_sizes(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if name in _SIZES}
        answers = self.known.changed({**{name: None for name in self.errors if name in _SIZES}, **given})
        # Each is checked on the later of its two pages, so that both figures can be lowered in turn.
        asks_paving = "new_impervious_sq_ft" in given and not self.copies_paper
        if asks_paving and (impossible := slips.more_paved_than_disturbed(answers)):
            self.add_error("new_impervious_sq_ft", impossible)
        if "surfaces" in given and (impossible := slips.over_the_lot(answers)):
            self.add_error("lot_sq_ft" if "lot_sq_ft" in self.fields else None, impossible)

    def changes(self, answers: Answers) -> dict[str, Any]:
        """What has been answered validly so far."""
        data, questions = self.cleaned_data, kinds.questions()
        changes = {name: value for name, value in data.items() if name in Answers.model_fields or name in questions}
        for name, default in (("activity", Activity.GENERAL), ("land_division", LandDivision.NONE)):
            if name in changes:
                changes[name] = changes[name] or default
        for role in (*map(str, PEOPLE_ROLES), *(name for name, each in questions.items() if each.box == "person")):
            if parts := {part: data[f"{role}_{part}"] for part in Person.model_fields if f"{role}_{part}" in data}:
                changes[role] = _person_in(answers, role).model_copy(update=parts)
        slots = {name: self[name] for name in self.document_slots}
        if slots:
            changes["documents"] = {
                name.removeprefix(_DOCUMENTS): [document.pk for document in slot.documents]  # type: ignore[attr-defined]
                for name, slot in slots.items()
            }
        return changes


class PersonForm(Form):
    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        for name, field in person_fields().items():
            field.required = name == "name"
            self.fields[name] = field

    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in Person.model_fields if name in self.fields}
