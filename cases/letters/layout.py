"""What `templates/letters/letter.html` needs around a letter's blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.urls import reverse

from cases.formatting import lines, long_date
from cases.letters.wording import Block, Text, say
from cases.models import Case, Contact, Office, Party
from cases.models.appeal_limit import AppealLimit
from cases.models.office import Signatory

_WINDOW_LINES = 5
_ADDED = "how_to_appeal"


@dataclass(frozen=True)
class Recipient:
    name: str
    address: list[str]
    email: str = ""  # Empty means paper.
    party: Party | None = None
    unconfirmed: bool = False

    @classmethod
    def of_party(cls, party: Party) -> "Recipient":
        """A typed address proves nothing: email goes only to an account's, or to one that the landowner signed for."""
        signed_for, window = (
            party.email if party.consents_to_email else "",
            _window(party.name, party.organization, party.address),
        )
        if not (user := party.user) or not user.is_active:
            return cls(party.name, window, signed_for, party)
        return cls(party.name, window, user.email, party, not user.email_confirmed and user.email != signed_for.lower())

    @classmethod
    def at(cls, name: str, address: str, email: str = "") -> "Recipient":
        """Someone who is not on the case."""
        return cls(name, _window(name, "", address), email)

    @classmethod
    def of_contact(cls, contact: Contact) -> "Recipient":
        return cls.at(contact.name, contact.address, contact.email)

    def is_same_as(self, other: "Recipient") -> bool:
        return self.email == other.email if self.party and other.party and self.email else self.address == other.address


@dataclass(frozen=True)
class Signer:
    name: str
    title: str


def _window(name: str, organization: str, address: str) -> list[str]:
    every = [name, *([organization] if organization and organization != name else []), *lines(address)]
    while len(every) > _WINDOW_LINES:
        every[-3:-1] = [", ".join(every[-3:-1])]  # The last line, with the ZIP code, stays whole.
    return every


def letterhead(office: Office) -> dict[str, Any]:
    return {
        "name": office.display_name,
        "logo": office.logo.source if office.logo else "",
        "department": office.department,
        "address": lines(office.address),
        "phone": office.phone,
        "email": office.email,
        "web": (office.printed_link("") or "").partition("://")[2],
    }


def regarding(case: Case) -> list[list[str]]:
    keys = case.tax_keys
    rows = [["Project", case.title], ["Site", case.place], ["Tax keys" if keys[1:] else "Tax key", ", ".join(keys)]]
    return [row for row in rows if row[1]]


def is_appealable(text: Text) -> bool:
    return say.beside(text, "how_to_appeal", link=None, last_day=None).blocks[0] in text.blocks


def _with_how_to_appeal(text: Text, office: Office, dated: date) -> list[Block]:
    if not is_appealable(text):
        return text.blocks
    link, last_day = office.printed_link(reverse("how_to_appeal")), AppealLimit.last_day(dated)
    right, *how = say.beside(text, "how_to_appeal", link=link, last_day=last_day).blocks
    after = text.blocks.index(right) + 1
    return [*text.blocks[:after], *({**block, _ADDED: True} for block in how), *text.blocks[after:]]


def own_blocks(blocks: list[Block]) -> list[Block]:
    """Without those that laying out adds."""
    return [block for block in blocks if _ADDED not in block]


def _signer(office: Office, kind: str) -> Signer:
    chosen = next((signer for signer in Signatory.objects.all() if kind in signer.kinds), None)
    return Signer(chosen.name, chosen.title) if chosen else Signer(office.signer_name, office.signer_title)


def lay_out(
    text: Text,
    *,
    case: Case | None,
    dated: date,
    to: Recipient | None = None,
    copies: Sequence[Recipient] = (),
    signer: Signer | None = None,
) -> dict[str, Any]:
    """Without a recipient it is a handout, such as a checklist or a form, and nobody signs it."""
    office = Office.load()
    signer = signer or _signer(office, text.kind)
    return {
        "title": text.title,
        "case_number": case.number if case else "",
        "date": long_date(dated),
        "office": letterhead(office),
        "addressee": to.address if to else [],
        "regarding": regarding(case) if case else [],
        "salutation": say.phrase("greetings", "greeting", text, name=to.name) if to else "",
        "closing": say.phrase("greetings", "closing", text) if to else "",
        "blocks": _with_how_to_appeal(text, office, dated),
        "signer": {"name": signer.name, "title": signer.title or office.display_name},
        "copies": [copy.name for copy in copies],
        "demo": office.is_demo,
    }
