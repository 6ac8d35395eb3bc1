"""What the tables of a summary are made of. Each column carries its label and bounds, for the pages and the API."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StringConstraints

LARGEST = 1_000_000_000
STORMS = (1, 2, 10, 100)


def not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


_Bounded = Annotated[Decimal, Field(ge=0, le=LARGEST)]
Number = Annotated[_Bounded, BeforeValidator(not_a_flag), AfterValidator(lambda n: round(n, 6))] | None
Flag = StrictBool | None
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40, pattern=r"^[^\x00-\x1f\x7f]*$")]


class Choice(StrEnum):
    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label = value, label or value
        return member


class Row(BaseModel):
    """A figure that is left out is None, and its check then asks for it."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def named(label: str) -> Any:
    return Field(title=label, min_length=1)


def column(label: str, unit: str = "", *, default: Any = None, **bounds: Any) -> Any:
    return Field(default, title=label, description=unit or None, **bounds)


def percent(label: str) -> Any:
    return column(label, "%", le=100)


def table(label: str, most: int) -> Any:
    return Field(default_factory=list, title=label, max_length=most)


def key_of(name: str) -> str:
    """Names match whatever their capitals and spacing."""
    return " ".join(name.casefold().split())


class SoilGroup(Choice):
    A = "A"
    B = "B"
    C = "C"
    D = "D"
