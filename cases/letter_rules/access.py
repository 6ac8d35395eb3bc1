"""A letter with an access code goes only while its code works."""

from datetime import datetime

from cases.letters.rules import checked, restate
from cases.letters.wording import Text
from cases.models import Invitation, Letter


@checked("claim_code")
def _claim_code(letter: Letter, now: datetime) -> Text | None:
    printed = Invitation.objects.filter(party=letter.addressed.party, party__ended_on=None, sent_to="", used=False)
    replaced = letter.case.letters.filter(kind=letter.kind, pk__gt=letter.pk)
    return restate(letter) if printed.exists() and not replaced.exists() else None
