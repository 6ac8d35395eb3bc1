"""What the API says of each record. Other programs depend on these names."""

from datetime import date, datetime
from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, Field

from office.standing.statuses import Status
from office.standing.tasks import DeadlineKind
from portal.shared.lists import statuses

Item = TypeVar("Item")
PagePath = Annotated[str, Field(description="The record's page in the portal.")]


def status_keys(table: dict[str, Status]) -> str:
    return f"One of {', '.join(table)}."


class Paged(BaseModel, Generic[Item]):
    count: int = Field(description="On all pages.")
    next: str | None = Field(description="The path of the next page.")
    items: list[Item]


class Location(BaseModel):
    """Degrees of WGS 84."""

    latitude: float
    longitude: float


class ApplicationRecord(BaseModel):
    kind: str
    status: str = Field(description="As the law has it today, so a lapse shows before it is recorded.")
    received_on: date
    due_on: date | None = Field(description="While the review clock runs.")
    decided_on: date | None
    path: PagePath


class CaseRecord(BaseModel):
    number: str
    name: str
    status: str = Field(description=status_keys(statuses.CASES))
    may_work: bool = Field(description="Whether work may go ahead today under any of its permits.")
    address: str
    right_of_way: str
    tax_keys: list[str]
    location: Location | None
    landowner: str
    publicly_funded: bool
    parent: str | None = Field(description="The case of the subdivision that this is a lot in.")
    opened_on: date
    applications: list[ApplicationRecord]
    permits: list[str]
    path: PagePath


class PermitRecord(BaseModel):
    number: str
    case: str
    status: str = Field(description=f"Its own state. {status_keys(statuses.PERMIT_STATES)} See `may_work`.")
    standing: str = Field(description="As pages show it, in the keys of a case's status, such as stopped or stayed.")
    may_work: bool = Field(description="False under a stop-work order or a stay, even while `status` is active.")
    explanation: str = Field(description="What its public status page says.")
    deemed: bool = Field(description="Approved by law because the office did not answer in time.")
    phase: str
    work: str
    has_stormwater_plan: bool
    assurance_cents: int | None = Field(description="What the permit requires. Null until that is decided.")
    approved_on: date
    issued_on: date | None
    expires_on: date | None
    ended_on: date | None
    path: PagePath


class BmpRecord(BaseModel):
    number: str
    case: str
    permit: str | None
    name: str
    kind: str
    status: str = Field(description=status_keys(statuses.BMPS))
    where: str
    tax_keys: list[str]
    location: Location | None = Field(description="Its own pin, or else its site's.")
    drainage_sq_ft: float | None
    responsible: str | None = Field(description="Who maintains it, once it is handed over.")
    next_inspection_on: date | None
    path: PagePath


class DeadlineRecord(BaseModel):
    kind: DeadlineKind
    due_on: date
    due_at: datetime | None = Field(description="If it falls due at an hour, as a repair or a hearing does.")
    overdue: bool
    case: str
    what: str
    path: PagePath


class CasePage(Paged[CaseRecord]):
    pass


class PermitPage(Paged[PermitRecord]):
    pass


class BmpPage(Paged[BmpRecord]):
    pass


class DeadlinePage(Paged[DeadlineRecord]):
    pass
