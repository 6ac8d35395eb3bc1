"""What `templates/letters/letter.html` needs around a letter's blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from cases.letters.wording import Text
from cases.models import Case, Contact, Office, Party
from cases.words import lines, long_date

_WINDOW_LINES = 5


@dataclass(frozen=True)
class Recipient:
    name: str
    address: list[str]
    email: str = ""  # Empty means paper.
    party: Party | None = None

    @classmethod
    def of_party(cls, party: Party) -> "Recipient":
        # A typed address proves nothing, so only a party with an account gets letters by email.
        email = party.user.email if party.user and party.user.is_active else ""
        return cls(party.name, _window(party.name, party.organization, party.address), email, party)

    @classmethod
    def of_contact(cls, contact: Contact) -> "Recipient":
        return cls(contact.name, _window(contact.name, "", contact.address), contact.email)


def _window(name: str, organization: str, address: str) -> list[str]:
    every = [name, *([organization] if organization and organization != name else []), *lines(address)]
    while len(every) > _WINDOW_LINES:
        every[-3:-1] = [", ".join(every[-3:-1])]  # The last line, with the ZIP code, stays whole.
    return every


def letterhead(office: Office) -> dict[str, Any]:
    return {
        "name": office.display_name,
        "department": office.department,
        "address": lines(office.address),
        "phone": office.phone,
        "email": office.email,
        "web": office.public_url.partition("://")[2].rstrip("/"),
    }


def _regarding(case: Case) -> list[list[str]]:
    keys = case.tax_keys
    rows = [["Project", case.title], ["Site", case.place], ["Tax keys" if keys[1:] else "Tax key", ", ".join(keys)]]
    return [row for row in rows if row[1]]


def lay_out(
    text: Text, *, case: Case | None, dated: date, to: Recipient | None = None, copies: Sequence[Recipient] = ()
) -> dict[str, Any]:
    """Without a recipient it is a handout, such as a checklist or a form, and nobody signs it."""
    office = Office.load()
    return {
        "title": text.title,
        "case_number": case.number if case else "",
        "date": long_date(dated),
        "office": letterhead(office),
        "addressee": to.address if to else [],
        "regarding": _regarding(case) if case else [],
        "salutation": f"Dear {to.name}:" if to else "",
        "blocks": text.blocks,
        "signer": {"name": office.signer_name, "title": office.signer_title or office.display_name},
        "copies": [copy.name for copy in copies],
        "demo": office.is_demo,
    }
