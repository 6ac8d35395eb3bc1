"""The questions of an application, asked the same way in screening, online and on the clerk's page."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest

from cases import parsing
from cases.formatting import long_date
from cases.law import law, local
from ordinance.project import Activity, LandDivision
from ordinance.submittals import Submittal
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, folded
from portal.shared.forms.pins import Coordinates
from portal.shared.forms.shoreland import clean_shoreland
from reviews import slips
from reviews.answers import CONTACT_ROLES, Answers, Person
from reviews.steps import ACTIVITIES, LAND_DIVISIONS
from reviews.subdivisions import permitted_subdivisions
from reviews.versions import SUPPORTING

PEOPLE = ("owner", *CONTACT_ROLES, "new_owner", "new_contractor", "new_engineer")
_DOCUMENTS = "documents_"
_SIZES = ("disturbed_sq_ft", "new_impervious_sq_ft", "lot_sq_ft", "outlot_sq_ft", "lawful_existing_sq_ft", "surfaces")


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


def _listed(name: str) -> list[tuple[str, str]]:
    return [(key, f"{entry.title}\n{entry.text}".strip()) for key, entry in law().lists[name].items()]


def _questions() -> dict[str, forms.Field]:
    since = law().impervious_baseline
    return {
        "title": fields.Text("Project name", "A few words, like “Pole barn” or “Oak Street water main”.", limit=120),
        "tax_keys": fields.TaxKeys(
            "Tax keys",
            f"On your property tax bill, like {law().tax_key_example}. If there are several, put one on each line.",
            rows=2,
        ),
        "address": fields.Text("Street address of the site"),
        "right_of_way": fields.Text(
            "Stretch of road right-of-way",
            "For work along a road, like “Oak Street from Main Street to the bridge”.",
            limit=300,
        ),
        "pin": Coordinates(),
        "subdivision": fields.one_of(
            "Is this a house lot in one of these subdivisions?",
            [],
            "If so, you can use its stormwater plan instead of making your own.",
            widget=forms.Select,
        ),
        "owner_type": fields.one_of("Who owns the land?", _listed("owners")),
        "description": fields.LongText("What will you do?", "A sentence or two is enough."),
        "activity": fields.one_of(
            "What kind of work is it?",
            ACTIVITIES.items(),
            "Keep the first unless another covers all of the work. A garage, barn, pool or driveway is the first.",
        ),
        "land_division": fields.one_of("Will the land be divided into lots?", LAND_DIVISIONS.items()),
        "new_road": fields.check(
            "It includes a new road", "A drive that serves three or more homes or businesses counts."
        ),
        "bmp_maintenance": fields.check(
            "It repairs or dredges an existing stormwater practice",
            "Such as a detention pond or an infiltration basin.",
        ),
        "publicly_funded": fields.check(
            local("It is paid for solely by the Village, state or federal government"),
            "Partly private funding does not count.",
        ),
        "disturbed_sq_ft": fields.Area(
            "How much ground will be disturbed?",
            "All that you will dig, fill or clear, with soil piles and where machines drive, but not farm fields or "
            "septic work. Give the area, or its sides in feet, like 40 x 80.",
        ),
        "new_impervious_sq_ft": fields.Area(
            "New hard surface", "Roofs, driveways, parking and patios that you will add."
        ),
        "other_impervious_sq_ft": fields.Area(
            "Hard surface planned elsewhere in the same development", "For example, future homes on the other lots."
        ),
        "built_since_1998_sq_ft": fields.Area(
            f"Hard surface built on the site since {long_date(since)}", "Your best estimate."
        ),
        "excavation_cu_yd": fields.Number(
            "Earth dug out",
            "Length times width times depth in feet, divided by 27.",
            suffix="cubic yards",
            unit=parsing.CUBIC_YARDS,
        ),
        "fill_cu_yd": fields.Number("Fill placed", suffix="cubic yards", unit=parsing.CUBIC_YARDS),
        "linear_ft": fields.Number(
            "Length of buried pipe or cable, or of ditch disturbed", suffix="feet", unit=parsing.FEET
        ),
        "open_cut_ft": fields.Number("Of that, the length dug as open trench", suffix="feet", unit=parsing.FEET),
        "start_on": fields.Day("When will work start?"),
        "finish_on": fields.Day(
            "When will the ground be covered again?", "By grass, pavement or buildings. Month/day/year."
        ),
        "sequence": fields.LongText(
            "In what order will you do the work?",
            "For example: put up silt fence, strip topsoil, build, grade, seed.",
            rows=3,
        ),
        "controls": fields.LongText(
            "How will you keep soil on the site?",
            "For example: silt fence on the downhill side, and a stone pad where trucks leave.",
            rows=3,
        ),
        "stabilization": fields.LongText(
            "How will you cover bare ground afterward?",
            "For example: four inches of topsoil, grass seed and straw.",
            rows=3,
        ),
        "plat_version": fields.Text(
            "Which version of the plat or survey map is this?",
            "Its title and revision date. It must be the version that you gave the other review authorities.",
        ),
        "agency": fields.Text("Which agency is enforcing erosion and stormwater rules on this project?"),
        "agency_contact": fields.LongText("Who enforces its permit?", "Name, phone and email.", rows=2),
        "provisions": fields.LongText("Which requirements do you ask to be exempt from?", rows=3),
        "criteria": fields.any_of("On what grounds?", _listed("exemption_criteria")),
        "justification": fields.LongText("Explain why"),
        "special_consideration": fields.any_of(
            "Is the site any of these?", _listed("special_consideration"), "They get special consideration."
        ),
        "exempt_sq_ft": fields.Area("Area that the exemption would cover"),
        "watershed": fields.Text("Watershed", "The stream or lake that the site drains to.", limit=100),
        **{f"{role}_{part}": field for role in PEOPLE for part, field in person_fields().items()},
    }


class AnswersForm(Form):
    """Asks some of the questions, and reports the result as changes to an `Answers`."""

    known = Answers()  # From the other pages, to check this one's answers against.
    copies_paper = False  # Then what is written goes in as it is, and the clerk is only asked about it.

    def ask(self, answers: Answers, *, required: Iterable[str] = (), optional: Iterable[str] = ()) -> None:
        questions, needed = _questions(), list(required)
        known = {
            **dict(answers),
            **{f"{role}_{part}": text for role in PEOPLE for part, text in getattr(answers, role)},
        }
        for name in (*needed, *optional):
            self.fields[name] = questions[name]
            self.fields[name].required = name in needed
            self.initial.setdefault(name, known[name])

    def ask_subdivision(self, answers: Answers) -> list[str]:
        """Only where there is one to choose. Returns the name to lay out, if any."""
        cases = permitted_subdivisions().exclude(pk=self.case.pk if self.case else 0)
        if not cases:
            return []
        self.ask(answers, optional=["subdivision"])
        self.fields["subdivision"].choices = [("", "No"), *((case.number, case.title) for case in cases)]  # type: ignore[attr-defined]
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
        data = self.cleaned_data
        changes = {name: value for name, value in data.items() if name in Answers.model_fields}
        for name, default in (("activity", Activity.GENERAL), ("land_division", LandDivision.NONE)):
            if name in changes:
                changes[name] = changes[name] or default
        for role in PEOPLE:
            if parts := {part: data[f"{role}_{part}"] for part in Person.model_fields if f"{role}_{part}" in data}:
                changes[role] = getattr(answers, role).model_copy(update=parts)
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
