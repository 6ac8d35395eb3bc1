"""The parts of an application: which ones a project has, when each is done, and its answers in words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from cases.formatting import area, dollars, long_date
from cases.law import law
from cases.models import Document
from ordinance.law import figure_text
from ordinance.project import Activity, LandDivision
from ordinance.review import Kind
from ordinance.submittals import WAIVABLE
from reviews import erosion_plan, shoreland_answers
from reviews.answers import CONTACT_ROLES, Answers
from reviews.assessment import Assessment

Rows = Iterator[tuple[str, str]]

ACTIVITIES = {
    Activity.GENERAL: "Building, grading or other work",
    Activity.ONE_TWO_FAMILY: "Building a one- or two-family home",
    Activity.PLOWED_OR_BORED_UTILITY: "A utility line plowed or bored in, away from ditches and channels",
    Activity.NONMETALLIC_MINING: "Sand, gravel or stone mining under a reclamation permit",
    Activity.AGRICULTURE: "Planting, growing, harvesting or pasturing",
    Activity.SEPTIC: "Installing or maintaining a septic system",
    Activity.STATE_PROJECT: "A state agency's project",
}
LAND_DIVISIONS = {
    LandDivision.NONE: "No",
    LandDivision.CSM: "Yes, by certified survey map",
    LandDivision.SUBDIVISION: "Yes, by subdivision or condominium plat",
}


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    is_done: Callable[[Assessment], object]
    rows: Callable[[Assessment], Rows]
    applies: Callable[[Assessment], bool] = lambda found: True


def _site(found: Assessment) -> Rows:
    answers = found.answers
    yield "Project name", answers.title
    yield "Tax keys", ", ".join(answers.tax_keys)
    yield "Address", answers.address
    yield "Road right-of-way", answers.right_of_way
    yield "Latitude and longitude", str(answers.pin or "")
    if found.allowance:
        plan = "relies on its stormwater plan" if found.relies_on_parent_plan else "needs its own stormwater plan"
        yield "Subdivision", f"{found.allowance.case.title} ({found.allowance.case.number}); this lot {plan}"


def _owner(found: Assessment) -> Rows:
    kind = law().lists["owners"].get(found.answers.owner_type)
    yield "Kind of owner", kind.title if kind else ""
    yield "Landowner", str(found.answers.owner)


def _work(found: Assessment) -> Rows:
    answers = found.answers
    yield "The work", answers.description
    yield "Kind of work", ACTIVITIES[answers.activity]
    yield "Land division", LAND_DIVISIONS[answers.land_division]
    yield "New road", _yes_no(answers.new_road)
    yield "Work on an existing stormwater practice", _yes_no(answers.bmp_maintenance)
    yield "Publicly funded", _yes_no(answers.publicly_funded)


def _quantities(found: Assessment) -> Rows:
    answers = found.answers
    yield "Ground disturbed", "Not given" if answers.disturbed_sq_ft is None else area(answers.disturbed_sq_ft)
    yield "New hard surface", _area(answers.new_impervious_sq_ft)
    yield "Excavation", _amount(answers.excavation_cu_yd, "cubic yards")
    yield "Fill", _amount(answers.fill_cu_yd, "cubic yards")
    yield "Trench or ditch", _amount(answers.linear_ft, "ft")
    yield "Of that, open cut", _amount(answers.open_cut_ft, "ft")
    yield "Hard surface planned elsewhere in the development", _area(answers.other_impervious_sq_ft)
    yield f"Hard surface built since {law().impervious_baseline.year}", _area(answers.built_since_1998_sq_ft)


def _schedule(found: Assessment) -> Rows:
    for label, day in (("Work starts", found.answers.start_on), ("Site stabilized by", found.answers.finish_on)):
        yield label, long_date(day) if day else ""


def _narrative(found: Assessment) -> Rows:
    yield "Order of work", erosion_plan.order_of_work(found.answers)
    yield "Keeping soil on the site", erosion_plan.keeping_soil(found.answers)
    yield "Covering the ground afterward", erosion_plan.covering_ground(found.answers)


def _contacts(found: Assessment) -> Rows:
    return ((role.label, str(getattr(found.answers, role))) for role in CONTACT_ROLES)


def _contacts_done(found: Assessment) -> object:
    """A small job names its installer (195-9E(1)(c)); any other permit names the engineer who stands behind it."""
    if found.scope.kind is not Kind.PERMIT:
        return True
    return (found.answers.contractor if found.scope.small_job else found.answers.engineer).can_be_reached


def _other_agency(found: Assessment) -> Rows:
    yield "Agency", found.answers.agency
    yield "Its enforcement contact", found.answers.agency_contact
    yield "Exemption asked from", found.answers.provisions


def _exemption(found: Assessment) -> Rows:
    answers, lists = found.answers, law().lists
    yield "Exemption asked from", answers.provisions
    yield "Grounds", "\n".join(lists["exemption_criteria"][key].title for key in answers.criteria)
    yield "Why", answers.justification
    yield (
        "Special consideration",
        "\n".join(lists["special_consideration"][key].title for key in answers.special_consideration),
    )
    yield "Exempt area", _area(answers.exempt_sq_ft)
    yield "Watershed", answers.watershed


def _change(found: Assessment) -> Rows:
    answers = found.answers
    yield "Request", answers.change
    yield "New expiry date asked for", long_date(answers.requested_expiry) if answers.requested_expiry else ""
    yield "Amount to release", dollars(answers.release_cents) if answers.release_cents else ""
    yield "New landowner", str(answers.new_owner)
    yield "Their erosion control installer", str(answers.new_contractor)
    yield "Their project engineer", str(answers.new_engineer)


def _documents(found: Assessment) -> Rows:
    files = Document.objects.in_bulk(found.answers.document_ids)
    for each in found.submittals:
        names = "\n".join(
            files[pk].name for pk in found.answers.documents.get(each.kind, []) if pk not in found.superseded
        )
        yield each.entry.title, names or ("Waiver requested" if _asks_waiver(found, each.kind) else "")


def _documents_done(found: Assessment) -> bool:
    return all(_asks_waiver(found, each.kind) for each in found.missing_documents)


def _asks_waiver(found: Assessment, kind: str) -> bool:
    return kind in WAIVABLE and kind in found.answers.waiver_requests


def _only(kind: Kind) -> Callable[[Assessment], bool]:
    return lambda found: found.scope.kind is kind


def _afresh(found: Assessment) -> bool:
    return not found.scope.kind.changes_a_permit


def _stormwater(found: Assessment) -> bool:
    return found.scope.kind.has_legal_clock


def _has_site(answers: Answers) -> object:
    return answers.title and (answers.tax_keys or answers.right_of_way)


STEPS = (
    Step("site", "The site", lambda found: _has_site(found.answers), _site, _afresh),
    Step(
        "owner",
        "The landowner",
        lambda found: found.answers.owner_type and found.answers.owner.address,
        _owner,
        _afresh,
    ),
    Step("work", "The work", lambda found: found.answers.description, _work, _stormwater),
    Step(
        "quantities",
        "Size of the work",
        lambda found: found.answers.disturbed_sq_ft is not None,
        _quantities,
        _stormwater,
    ),
    Step("lot", "The lot and the work", shoreland_answers.lot_done, shoreland_answers.lot_rows, _only(Kind.SHORELAND)),
    Step(
        "surfaces",
        "Hard surfaces",
        shoreland_answers.surfaces_done,
        shoreland_answers.surface_rows,
        _only(Kind.SHORELAND),
    ),
    Step("change", "Your request", lambda found: found.answers.change, _change, lambda found: not _afresh(found)),
    Step("schedule", "Schedule", lambda found: found.answers.finish_on, _schedule, _only(Kind.PERMIT)),
    Step(
        "narrative",
        "Erosion control",
        lambda found: not erosion_plan.gaps(found.answers),
        _narrative,
        lambda found: found.scope.small_job,
    ),
    Step(
        "plat",
        "Plat or survey map",
        lambda found: found.answers.plat_version,
        lambda found: iter([("Version", found.answers.plat_version)]),
        _only(Kind.CERTIFICATION),
    ),
    Step(
        "agency",
        "The other agency",
        lambda found: found.answers.agency,
        _other_agency,
        _only(Kind.APPLICABILITY_EXEMPTION),
    ),
    Step(
        "exemption", "Your request", lambda found: found.answers.criteria, _exemption, _only(Kind.TECHNICAL_EXEMPTION)
    ),
    Step("contacts", "Responsible parties", _contacts_done, _contacts, _stormwater),
    Step("documents", "Documents", _documents_done, _documents),
)


# The answers that each step asks for. People are not among them: they are kept on the case.
ANSWERS_OF = {
    "site": ("title", "tax_keys", "address", "right_of_way", "pin", "subdivision"),
    "owner": ("owner_type",),
    "work": ("description", "activity", "land_division", "new_road", "bmp_maintenance", "publicly_funded"),
    "quantities": (
        *("disturbed_sq_ft", "new_impervious_sq_ft", "other_impervious_sq_ft", "built_since_1998_sq_ft"),
        *("excavation_cu_yd", "fill_cu_yd", "linear_ft", "open_cut_ft"),
    ),
    "lot": ("description", "lot_position", "lot_sq_ft", "outlot_sq_ft", "lawful_existing_sq_ft"),
    "surfaces": ("surfaces", "existing_work"),
    "change": ("change", "requested_expiry", "release_cents", "new_owner", "new_contractor", "new_engineer"),
    "schedule": ("start_on", "finish_on"),
    "narrative": ("measures", "covers", "sequence", "controls", "stabilization"),
    "plat": ("plat_version",),
    "agency": ("agency", "agency_contact", "provisions"),
    "exemption": ("provisions", "criteria", "justification", "exempt_sq_ft", "special_consideration", "watershed"),
    "contacts": ("owner_installs",),
    "documents": ("documents", "additions", "waiver_requests"),
}
PEOPLE_STEPS = ("owner", "contacts")


def steps_for(found: Assessment) -> list[Step]:
    return [step for step in STEPS if step.applies(found)]


def rows_of(step: Step, found: Assessment) -> list[list[str]]:
    return [[label, text] for label, text in step.rows(found) if text]


def summary_of(found: Assessment) -> list[tuple[str, list[list[str]]]]:
    return [(step.title, rows_of(step, found)) for step in steps_for(found)]


def _yes_no(flag: bool) -> str:
    return "Yes" if flag else "No"


def _area(sq_ft: Decimal | None) -> str:
    return area(sq_ft) if sq_ft else ""


def _amount(value: Decimal | None, unit: str) -> str:
    return f"{figure_text(value)} {unit}" if value else ""
