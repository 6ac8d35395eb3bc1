"""What an applicant tells us. A submission freezes one of these."""

from dataclasses import fields
from datetime import date
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator
from pydantic_core import to_jsonable_python

from cases.coordinates import Point
from cases.models import Party
from ordinance.project import Activity, LandDivision, Project
from ordinance.shoreland import Lot
from reviews import kinds

# The responsible parties that an application names, besides the landowner.
CONTACT_ROLES = (Party.Role.CONTRACTOR, Party.Role.ENGINEER, Party.Role.INSPECTOR)
PEOPLE_ROLES = (Party.Role.OWNER, *CONTACT_ROLES)


class Person(BaseModel):
    name: str = ""
    organization: str = ""
    address: str = ""
    phone: str = ""
    email: str = ""

    @classmethod
    def of(cls, party: Party) -> "Person":
        return cls(**{name: getattr(party, name) for name in cls.model_fields})

    @property
    def can_be_reached(self) -> bool:
        return bool(self.name and self.address and self.phone)

    def __str__(self) -> str:
        return "\n".join(value for _, value in self if value)


class Surface(BaseModel):
    """A hard surface on a shoreland lot."""

    name: str
    sq_ft: Decimal
    plan: Literal["stays", "new", "goes"] = "stays"
    counts: Literal["counted", "treated", "beyond"] = "counted"


class Answers(BaseModel, extra="allow"):
    """A question needs no line here: its answer is then kept as JSON, and `Question.answer` reads it."""

    title: str = ""
    tax_keys: list[str] = []
    address: str = ""
    right_of_way: str = ""
    pin: Point | None = None
    subdivision: str = ""  # The number of the permitted subdivision that this house lot is in.

    owner_type: str = ""
    owner: Person = Person()

    description: str = ""
    activity: Activity = Activity.GENERAL
    land_division: LandDivision = LandDivision.NONE
    new_road: bool = False
    bmp_maintenance: bool = False
    publicly_funded: bool = False

    disturbed_sq_ft: Decimal | None = None
    excavation_cu_yd: Decimal | None = None
    fill_cu_yd: Decimal | None = None
    linear_ft: Decimal | None = None
    open_cut_ft: Decimal | None = None
    new_impervious_sq_ft: Decimal | None = None
    other_impervious_sq_ft: Decimal | None = None
    built_since_1998_sq_ft: Decimal | None = None

    start_on: date | None = None
    finish_on: date | None = None

    measures: list[str] = []  # These two are the pictures chosen. The next three are the applicant's own words.
    covers: list[str] = []
    sequence: str = ""
    controls: str = ""
    stabilization: str = ""

    owner_installs: bool = False  # Until the first filing, whoever the landowner turns out to be.
    contractor: Person = Person()
    engineer: Person = Person()
    inspector: Person = Person()

    plat_version: str = ""
    provisions: str = ""
    justification: str = ""
    agency: str = ""
    agency_contact: str = ""
    criteria: list[str] = []
    special_consideration: list[str] = []
    exempt_sq_ft: Decimal | None = None
    watershed: str = ""

    change: str = ""
    requested_expiry: date | None = None
    release_cents: int | None = None
    new_owner: Person = Person()
    new_contractor: Person = Person()
    new_engineer: Person = Person()

    lot_sq_ft: Decimal | None = None
    outlot_sq_ft: Decimal | None = None
    lot_position: Literal["", "riparian", "within", "outside"] = ""
    lawful_existing_sq_ft: Decimal | None = None
    surfaces: list[Surface] = []
    existing_work: str = ""
    rebuilds_surface: bool = False  # Screening asks this of a lot near water.

    documents: dict[str, list[int]] = {}
    additions: list[str] = []  # The kinds whose new files add to those filed before, and replace none.
    waiver_requests: list[str] = []

    @model_validator(mode="after")
    def _only_what_is_asked(self) -> Self:
        for name in self.model_extra.keys() - kinds.questions().keys() if self.model_extra else ():
            delattr(self, name)
        return self

    def changed(self, changes: dict[str, Any]) -> "Answers":
        return Answers.model_validate({**self.stored(), **to_jsonable_python(changes)})

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def project(self) -> Project:
        given = {field.name: getattr(self, field.name) for field in fields(Project)}
        return Project(**{name: value for name, value in given.items() if value is not None})

    def lot(self) -> Lot | None:
        """The lot as it will be when the work is done."""
        if not self.lot_sq_ft:
            return None

        def total(*counts: str) -> Decimal:
            return sum(
                (each.sq_ft for each in self.surfaces if each.counts in counts and each.plan != "goes"), Decimal(0)
            )

        return Lot(
            lot_sq_ft=self.lot_sq_ft,
            outlot_sq_ft=self.outlot_sq_ft or Decimal(0),
            riparian=self.lot_position == "riparian",
            entirely_within_300_ft=self.lot_position == "within",
            impervious_sq_ft=total("counted", "treated"),
            treated_sq_ft=total("treated"),
            impervious_beyond_sq_ft=total("beyond"),
            lawful_existing_sq_ft=self.lawful_existing_sq_ft or Decimal(0),
        )

    @property
    def is_near_water(self) -> bool:
        return self.lot_position in ("riparian", "within")

    @property
    def is_shoreland_work(self) -> bool:
        """Hard surface is built, replaced or moved on a lot that the shoreland rules reach (316-35)."""
        return self.is_near_water and bool(self.new_impervious_sq_ft or self.rebuilds_surface)

    @property
    def document_ids(self) -> list[int]:
        return [pk for pks in self.documents.values() for pk in pks]
