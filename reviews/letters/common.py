"""What the letters about an application share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cases.formatting import listed
from cases.law import law
from cases.letters.issuing import contacts
from cases.letters.layout import Recipient
from cases.letters.wording import Block, Text, Wording, item
from cases.models import Case, Contact
from cases.services.fees.account import balance, with_balance
from ordinance.review import Kind
from reviews.models import Application, Comment

say = Wording(Path(__file__).with_name("wording.toml"))
say_of_change = Wording(Path(__file__).with_name("changes.toml"))  # Approvals of what has no legal clock.


def facts_of(application: Application) -> dict[str, Any]:
    """What every letter and notice about an application may say. All of them read the same dates."""
    period, label = application.clock, application.legal_kind.label.lower()
    return {
        "case": application.case.number,
        "project": application.case.name,
        "application": application.name,
        "sought": label,
        "chapter": "the shoreland rules" if application.kind == Kind.SHORELAND else law().chapter,
        "received_on": application.received_on,
        "counted_from": period.received_on,
        "due_on": period.due_on,
        "days": period.length,
        "clock_section": period.section,
        "legal": application.has_legal_clock,
        "shoreland": application.kind == Kind.SHORELAND,
        "silence": _silence(application),
    }


def _silence(application: Application) -> str | None:
    if not application.has_legal_clock:
        return None
    if application.silence_approves():
        return "the application is approved by law"
    return f"the project may go on to its other approvals without a {application.legal_kind.label.lower()}"


def statement(representatives: Sequence[str] = (), *, legal: bool = True) -> str:
    text = say("statement", representatives=listed(dict.fromkeys(representatives)) or None, legal=legal)
    return " ".join(block["text"] for block in text.blocks)


def authorities(application: Application) -> list[Recipient]:
    """Under 195-7F(1), the review authorities hear whatever the applicant does."""
    return contacts(Contact.Kind.REVIEW_AUTHORITY) if application.legal_kind.goes_to_authorities else []


def comment_items(comments: Iterable[Comment], *, sorted_by_weight: bool = False) -> list[Block]:
    """In a mixed list, advice is marked so that nobody takes it for a demand."""
    return [
        item(
            f"{comment.text}\nStill open: {comment.follow_up}" if comment.follow_up else comment.text,
            number=comment.number,
            title="Recommended, not required"
            if comment.weight == Comment.Weight.RECOMMENDATION and not sorted_by_weight
            else "",
            note=comment.reference,
        )
        for comment in comments
    ]


def with_any_balance(text: Text, case: Case, *, changed: bool = False) -> Text:
    """If anything is owed either way, or the letter `changed` that. Any attachment stays last."""
    if not (changed or any("balance" in block for block in text.blocks) or balance(case)):
        return text
    return replace(text, blocks=sorted(with_balance(text, case).blocks, key=lambda block: "attachment" in block))
