"""The steps that the services about a violation share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Unpack

from django.db.models import Model

from accounts.models import User
from accounts.refusals import Refused
from cases.access import Who, working_on
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.letters.wording import Text
from cases.models import Case, Document, Letter, Party
from cases.timeline import Details, record
from enforcement.models import Complaint, Violation
from reviews.services.lapses import settle


@contextmanager
def acting_on(
    violation: Violation, *, actor: User, now: datetime, needs: Who, even_if_closed: bool = False
) -> Iterator[Violation]:
    settle(violation.case, now)
    with working_on(violation.case, actor=actor, needs=needs) as case:
        current = case.violations.get(pk=violation.pk)
        if not (current.is_open or even_if_closed):
            raise Refused(f"Violation {current.number} is {current.get_state_display().lower()}.")
        yield current


def require_standing(violation: Violation) -> None:
    """For what may follow even a corrected violation, such as a citation or a bill."""
    if violation.state == Violation.State.DISMISSED:
        raise Refused(f"Violation {violation.number} is dismissed.")
    require_no_stay(violation)


def require_no_stay(violation: Violation) -> None:
    if appeal := violation.stay():
        raise Refused(f"Appeal {appeal.number} stays this violation. To act now, certify imminent peril on the appeal.")


def recipient(party: Party) -> Recipient:
    """Someone who has left the case is still responsible, but is written to on paper."""
    found = Recipient.of_party(party)
    return replace(found, email="", party=None) if party.ended_on else found


def addressees(case: Case, responsible: Sequence[Party]) -> list[Party]:
    """The permit holder comes first. Where nobody knows the landowner, a responsible party does."""
    if not (parties := list(dict.fromkeys([*filter(None, [case.owner]), *responsible]))):
        raise Refused("There is nobody to write to. Name the landowner or a responsible party first.")
    return parties


def write(
    violation: Violation, text: Text, *, about: Sequence[Model] = (), serve: bool = False, actor: User, now: datetime
) -> Letter:
    """Copies every responsible party. A letter to `serve` goes on paper even to someone who is online."""
    case = violation.case
    first, *others = addressees(case, list(violation.responsible.all()))
    if serve and not first.address:
        raise Refused(f"This must be served on paper. Add a last known address for {first} under People.")
    to = None if first == case.owner else recipient(first)
    copies = list(map(recipient, others))
    letter = issue(case, text, about=about, to=to, also=copies, also_on_paper=serve, actor=actor, now=now)
    violation.letters.add(letter)
    return letter


def log(violation: Violation, summary: str, *, documents: Sequence[Document] = (), **details: Unpack[Details]) -> None:
    """A line that the applicant's side can read. Its files join the violation's evidence."""
    if Complaint.objects.filter(photos__in=documents).exists():
        raise Refused("A complaint's photos could identify who reported it. Take your own.")
    record(violation.case, "enforcement", summary, documents=documents, shared=True, **details)
    violation.evidence.add(*documents)
