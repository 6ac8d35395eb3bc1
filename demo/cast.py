"""Made-up landowners and firms."""

from dataclasses import dataclass

from accounts.models import User
from demo.drawings.job import FIRM
from demo.people import PERSONAS
from demo.village import TOWN, add_user
from reviews.answers import Person


@dataclass(frozen=True)
class Owner:
    name: str
    street: str
    line: int  # The last two digits of a 555-01xx phone number.
    organization: str = ""
    kind: str = "individual"
    online: bool = True

    @property
    def email(self) -> str:
        return f"{self.name.lower().replace(' ', '.')}@mail.example" if self.online else ""

    @property
    def person(self) -> Person:
        return _person(self.name, self.organization, self.street, self.line, self.email)

    @property
    def user(self) -> User:
        return User.objects.filter(email=self.email).first() or add_user(self.name, self.email)


def _person(name: str, organization: str, street: str, line: int, email: str) -> Person:
    address, phone = f"{street}\n{TOWN}", f"262-555-01{line:02}"
    return Person(name=name, organization=organization, address=address, phone=phone, email=email)


APPLICANT = Owner(PERSONAS["applicant"].name, "418 Heron Lane", 11)
ENGINEER = _person(PERSONAS["engineer"].name, FIRM, "75 Transit Way, Suite 2", 12, PERSONAS["engineer"].email)
EXCAVATOR = _person("Gus Halvorsen", "Specimen Excavating Inc.", "9 Gravel Pit Road", 13, "gus@excavating.example")
LANDSCAPER = _person("Marisol Vega", "Sample Yard and Grade LLC", "260 Nursery Road", 14, "marisol@yards.example")
