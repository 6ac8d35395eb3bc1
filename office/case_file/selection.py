"""What goes in each form of the case file. The public form takes only what is known to be safe."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cases.models import Audience, Case, Document, Event, Letter
from cases.services.fees import account
from enforcement.models import Complaint

# Staff-only lines that hold nothing private. One of any other kind stays out of the public form.
_ROUTINE = {
    "opened",
    "assigned",
    "complaint",
    "deposit",
    "letter_sent",
    "letter_taken_back",
    "letter_waiting",
    "upkeep",
}
_ROUTINE_WITHOUT_DETAIL = {"receipt_checked", "mail_failed", "responsible"}
_WITH_THE_ATTORNEY = {"referral", "attorney_flagged", "attorney_cleared"}
_ACCESS_CODE = "claim_code"
_ABOUT_UPKEEP = ("upkeep_", "modification_")
CITATION = "citation"
LEFT_OUT = "(number left out)"


@dataclass(frozen=True)
class Selection:
    case: Case
    public: bool

    @cached_property
    def _all_letters(self) -> list[Letter]:
        return list(self.case.letters.prefetch_related("deliveries__sent_by", "deliveries__mail", "receipt_checks"))

    @cached_property
    def _all_events(self) -> list[Event]:
        events = self.case.events.exclude(audience=Audience.PARTIES)
        return list(events.select_related("actor").prefetch_related("documents"))

    @cached_property
    def _all_documents(self) -> list[Document]:
        """An applicant's unfiled drafts are not the office's records."""
        return list(self.case.documents.exclude(audience=Audience.PARTIES).select_related("uploaded_by"))

    @cached_property
    def letters(self) -> list[Letter]:
        """A letter with an access code is in neither form: whoever read it could act as the landowner."""
        letters = [each for each in self._all_letters if each.kind != _ACCESS_CODE]
        return [each for each in letters if not self.public or _is_public(each)]

    @cached_property
    def events(self) -> list[Event]:
        if not self.public:
            return self._all_events
        public = {each.pk for each in self.letters}
        return [
            each
            for each in self._all_events
            if (each.audience == Audience.EVERYONE or each.kind in _ROUTINE | _ROUTINE_WITHOUT_DETAIL)
            and (each.letter_id in public or each.letter_id not in self._private_letters)
        ]

    @cached_property
    def _private_letters(self) -> set[int]:
        return {each.pk for each in self._all_letters if each.private}

    def detail(self, event: Event) -> str:
        return "" if self.public and event.kind in _ROUTINE_WITHOUT_DETAIL else event.detail

    def without_numbers(self, words: Any) -> Any:
        """The public form gives no check or confirmation number, in a text or anywhere in a letter's blocks."""
        if isinstance(words, list):
            return [self.without_numbers(each) for each in words]
        if isinstance(words, dict):
            return {name: each if name == "source" else self.without_numbers(each) for name, each in words.items()}
        return self._numbers.sub(rf"\g<how> {LEFT_OUT}", words) if self.public and isinstance(words, str) else words

    @cached_property
    def _numbers(self) -> re.Pattern[str]:
        """Those on record, after the way of paying, and any that someone wrote as a check's."""
        references = {
            *self.case.account.exclude(reference="").values_list("reference", flat=True),
            *self.case.assurances.filter(form="cash").exclude(reference="").values_list("reference", flat=True),
        }
        known = "".join(f"{re.escape(each)}|" for each in sorted(references, key=len, reverse=True))
        ways = "|".join(account.METHODS)
        return re.compile(rf"\b(?P<how>{ways}|ck)[ .]*(?:no\.?|number)?[ #]*(?:{known}\d{{3,}})(?!\w)", re.IGNORECASE)

    def _has_numbers(self) -> bool:
        written = [*(each.detail for each in self.events), *(each.content["blocks"] for each in self.letters)]
        return bool(self.without_numbers(written) != written)

    @cached_property
    def documents(self) -> list[Document]:
        return [each for each in self._all_documents if not self.public or each.audience == Audience.EVERYONE]

    @cached_property
    def complaints(self) -> list[Complaint]:
        return list(self.case.complaints.all())

    def left_out(self) -> list[str]:
        """Keys of the wording for each kind of thing that this case has and this form lacks."""
        has = {"access_code": any(each.kind == _ACCESS_CODE for each in self._all_letters)}
        if self.public:
            shown = {each.pk for each in self.events}
            hidden = {each.kind for each in self._all_events if each.pk not in shown}
            unsent = {each.kind for each in self._all_letters if each not in self.letters}
            has |= {
                "notes": bool(hidden - _WITH_THE_ATTORNEY - {"letter_sent", CITATION})
                or any(each.detail != self.detail(each) for each in self.events),
                "reporters": bool(self.complaints),
                "attorney": bool(hidden & _WITH_THE_ATTORNEY),
                "birth_dates": any(each.kind == CITATION for each in self.letters),
                "payment_numbers": self._has_numbers(),
                "unsent": bool(unsent - {_ACCESS_CODE, "referral"}),
                "staff_files": len(self.documents) < len(self._all_documents),
            }
        return [kind for kind, found in has.items() if found]


def _is_public(letter: Letter) -> bool:
    """Citations and letters to a pond's later owner are private on the case, but once sent are public records."""
    return letter.sent_on is not None and (
        not letter.private or letter.kind == CITATION or letter.kind.startswith(_ABOUT_UPKEEP)
    )
