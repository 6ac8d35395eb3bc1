"""Keying in what arrives on paper."""

from itertools import groupby
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import DESK
from cases.formatting import long_date
from cases.law import law
from cases.models import Case
from ordinance.review import Kind
from ordinance.submittals import Submittal
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm, person
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import folded, only_when, side_by_side
from portal.shared.forms.pins import with_picker
from portal.shared.forms.shoreland import ask_existing_work, ask_surfaces
from portal.shared.forms.tax_keys import warn_of_odd_keys
from portal.shared.rules import about, by, staff_view
from reviews import erosion_plan
from reviews.answers import Answers
from reviews.kinds import KINDS, every
from reviews.kinds.base import ApplicationKind
from reviews.models import Application, Submission
from reviews.questions import Question
from reviews.services import drafts, filing
from reviews.services.versions import Signature
from reviews.slips import asking_once
from reviews.unlikely_entries import about_paper

_SIZES = [
    "other_impervious_sq_ft",
    "built_since_1998_sq_ft",
    "excavation_cu_yd",
    "fill_cu_yd",
    "linear_ft",
    "open_cut_ft",
]
_NATURE = ["activity", "land_division", "new_road", "bmp_maintenance", "publicly_funded"]
_NARRATIVE = ["sequence", "controls", "stabilization"]


class SiteAndOwnerForm(AnswersForm):
    def __init__(self, request: HttpRequest, answers: Answers, **options: Any) -> None:
        super().__init__(request, **options)
        self.ask(answers, required=["title"], optional=["tax_keys", "address", "right_of_way", "pin"])
        self.expected.add("tax_keys")
        site = [
            side_by_side("title", "address"),
            side_by_side("tax_keys", "right_of_way"),
            *self.ask_subdivision(answers),
            folded("Mark the site on the map", *with_picker()),
        ]
        self.layout: list[Any] = [Fieldset("The site", *site)]
        if self.case is None:
            optional = ["owner_organization", "owner_phone", "owner_email", "owner_type"]
            self.ask(answers, required=["owner_name", "owner_address"], optional=optional)
            kinds = [(key, entry.title) for key, entry in law().lists["owners"].items()]
            self.fields["owner_type"] = fields.one_of("Kind of owner", kinds, widget=forms.Select, initial=kinds[0][0])
            self.initial.pop("owner_type")
            owner = [
                side_by_side("owner_name", "owner_type", "owner_organization"),
                side_by_side("owner_address", "owner_phone", "owner_email"),
            ]
            self.layout.append(Fieldset("The landowner", *owner))
        self.drop_hints()

    def drop_hints(self) -> None:
        """A clerk copying from a form needs labels, not advice."""
        for field in self.fields.values():
            field.help_text = ""


class PaperForm(SiteAndOwnerForm):
    copies_paper = True
    received_on = fields.Day("Date received (as stamped)", initial=clock.today)
    consents = fields.check("The landowner checked “Letters by email”")
    unsigned = fields.check("The form is not signed")
    signer = fields.Text("Signed by, if not the name above", required=False)
    capacity = fields.Text("Signing as", required=False)
    signed_on = fields.Day("Date signed", required=False)
    forms = Attachments("Scan of the application form", required=False)

    def __init__(self, request: HttpRequest, answers: Answers, **options: Any) -> None:
        answers = erosion_plan.in_words_alone(answers)  # Or an earlier filing's pictures would be filed again, unseen.
        super().__init__(request, answers, **options)
        self._earlier = answers
        offered = drafts.offered_kinds()
        kinds = [(kind.key, kind.label) for kind in offered]
        self.fields["kind"] = fields.one_of("Kind of application", kinds, widget=forms.Select)
        people = [*person("contractor"), *person("engineer")]
        optional = ["new_impervious_sq_ft", "start_on", "finish_on", *_SIZES, *_NATURE, *_NARRATIVE, *people]
        self.ask(answers, required=["description"], optional=["disturbed_sq_ft", *optional])
        self.expected.add("disturbed_sq_ft")
        self.fields["owner_installs"] = fields.check("The landowner installs the erosion controls")
        relabeled = {"description": "The work", "disturbed_sq_ft": "Ground disturbed", "start_on": "Work starts"}
        for name, label in {**relabeled, "finish_on": "Site stabilized by"}.items():
            self.fields[name].label = label
        self.fields["description"].widget.attrs["rows"] = 2
        by_kind = self._ask_by_kind(answers, offered)
        documents = self._ask_documents_by_kind(answers)
        additions = self.ask_additions(answers, answers.documents)
        self.drop_hints()
        self.fields["disturbed_sq_ft"].help_text = "If the form does not say, leave it blank."
        self.fields["new_impervious_sq_ft"].help_text = "Roofs, driveways, parking and patios."
        if self.case and (email := answers.owner.email):
            self.fields["consents"].help_text = f"They will go to {email}. If the form gives another, use People."
        self.layout = [
            side_by_side("kind", "received_on"),
            *self.layout,
            "consents",
            Fieldset(
                "The work",
                "description",
                side_by_side("disturbed_sq_ft", "new_impervious_sq_ft"),
                side_by_side("start_on", "finish_on"),
                "owner_installs",
                *by_kind,
            ),
            folded("Land division, roads, public funding, special kinds of work", *_NATURE),
            folded("Other quantities", *_SIZES),
            folded("Erosion control narrative", *_NARRATIVE),
            folded("Installer, if not the landowner", *person("contractor")),
            folded("Project engineer", *person("engineer")),
            folded(
                "Signature, if not simply the landowner's", "unsigned", side_by_side("signer", "capacity", "signed_on")
            ),
            Fieldset("Scans", "forms"),
            folded("Plans and other documents", *documents, *additions),
        ]

    def _ask_by_kind(self, answers: Answers, offered: list[ApplicationKind]) -> list[Any]:
        """Every question that is not on the page yet, shown only for the kinds that ask it."""
        asked_by: dict[Question, list[str]] = {}
        for kind in offered:
            for question in (each for step in kind.steps for each in step.questions):
                if question.name not in (*self.fields, "owner_type"):
                    asked_by.setdefault(question, []).append(kind.key)
        layout = [
            only_when("kind", keys, *self.ask_all(answers, run))
            for keys, run in groupby(asked_by, asked_by.__getitem__)
        ]
        if KINDS[Kind.SHORELAND] in offered:
            surfaces = [*ask_surfaces(self, answers), *ask_existing_work(self, answers)]
            layout.append(only_when("kind", [Kind.SHORELAND], *surfaces))
        return layout

    def _ask_documents_by_kind(self, answers: Answers) -> list[Any]:
        slots: dict[str, tuple[Submittal, list[str]]] = {}
        entries, afresh = law().lists["submittals"], [kind for kind in every() if not kind.changes_a_permit]
        for kind in afresh:
            for each in (Submittal(entries[asked.key], False) for asked in kind.documents):
                slots.setdefault(each.kind, (each, []))[1].append(kind.key)
        shown = [only_when("kind", keys, *self.ask_documents(answers, [each])) for each, keys in slots.values()]
        return [*shown, *self.ask_documents(answers, [Submittal(entries["other"], False)])]

    def file(self) -> Application:
        data, answers = self.cleaned_data, self._earlier.changed(self.changes(self._earlier))
        if data["owner_installs"]:
            answers = answers.changed({"contractor": answers.owner})
        kind, signature = data["kind"], self._signature(answers)
        filed = {"received_on": data["received_on"], "case": self.case}
        with asking_once(about_paper(kind, answers, signed_on=signature.signed_on, **filed), confirmed=self.confirmed):
            application = filing.file_on_paper(
                kind, answers, signature=signature, confirmed=self.confirmed, **filed, **by(self.request)
            )
        due = long_date(application.clock.due_on)
        messages.success(self.request, f"Filed as {application.case.number}. Review is due {due}.")
        warn_of_odd_keys(self.request, answers.tax_keys)
        return application

    def _signature(self, answers: Answers) -> Signature:
        data = self.cleaned_data
        if data["unsigned"] and data["consents"]:
            raise Refused("Consent to email needs the landowner's signature. Clear this box.", field="consents")
        if data["unsigned"]:
            return Signature(Submission.Method.PAPER, forms=data["forms"])
        capacity = data["capacity"] or ("Landowner" if answers.owner_type == "individual" else "For the landowner")
        return Signature(
            Submission.Method.PAPER,
            data["signer"] or answers.owner.name,
            capacity,
            data["signed_on"],
            forms=data["forms"],
            consents_to_email=data["consents"],
        )


def _file(request: HttpRequest, case: Case | None) -> HttpResponse:
    earlier = drafts.answers_so_far(case) if case else Answers()
    form = PaperForm(request, earlier, case=case)

    intro = "The clock runs from the date received, even if the filing is incomplete or unpaid."
    back = case.get_absolute_url() if case else reverse("home")
    page = Page("Enter a paper filing", "Record the filing", back, intro, template="applications/paper.html")
    return act(request, page, form, lambda data: form.file().get_absolute_url())


@staff_view(DESK)
def file_new(request: HttpRequest) -> HttpResponse:
    return _file(request, None)


@about(Case, DESK)
def file_on_case(request: HttpRequest, case: Case) -> HttpResponse:
    return _file(request, case)


@staff_view(DESK)
def open_case(request: HttpRequest) -> HttpResponse:
    form = SiteAndOwnerForm(request, Answers())

    def open_it(data: dict[str, Any]) -> str:
        answers = Answers().changed(form.changes(Answers()))
        warn_of_odd_keys(request, answers.tax_keys)
        return filing.open_case(answers, **by(request)).get_absolute_url()

    intro = "For a project that nobody has applied for yet, such as one that needs a determination. No clock starts."
    page = Page(
        "Open a case without an application",
        "Open the case",
        reverse("all_cases"),
        intro,
        template="applications/paper.html",
    )
    return act(request, page, form, open_it)
