"""Letters to whoever maintains a permanent practice today."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from django.db.models import Model
from django.urls import reverse

from accounts.models import User
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.letters.wording import Text, Wording
from cases.models import Case, Letter, Office
from permits.models.bmps import Practice, Responsibility

say = Wording(Path(__file__).with_suffix(".toml"))


def recipient(responsible: Responsibility) -> Recipient:
    party = responsible.on_case
    return Recipient.of_party(party) if party else Recipient.at(responsible.name, responsible.address)


def write_to(
    case: Case, to: Recipient, text: Text, *, about: Sequence[Model] = (), actor: User, now: datetime
) -> Letter:
    """A letter to a later owner is no business of the people who built the site, so it stays off their page."""
    return issue(case, text, about=about, to=to, private=to.party is None, actor=actor, now=now)


def about(kind: str, practice: Practice, **facts: object) -> Text:
    return say(kind, **practice_facts(practice), **facts)


def practice_facts(practice: Practice) -> dict[str, object]:
    rows = [
        ["Practice", str(practice)],
        ["Type", practice.kind_entry.title],
        ["Location", practice.location],
        ["Agreement", practice.recorded_agreement],
    ]
    return {
        "name": practice.name,
        "practice": [row for row in rows if row[1]],
        "has_agreement": bool(practice.recorded_agreement),
        "apply_at": Office.load().printed_link(reverse("apply_for_repair", args=[practice.number])),
    }
