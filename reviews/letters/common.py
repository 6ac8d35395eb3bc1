from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cases.law import law
from cases.letters.issuing import contacts
from cases.letters.layout import Recipient
from cases.letters.wording import Block, Wording, item
from cases.models import Contact
from reviews.models import Application, Comment

say = Wording(Path(__file__).with_name("wording.toml"))


def facts_of(application: Application) -> dict[str, Any]:
    """What every letter and notice about an application may say. All of them read the same dates."""
    period, label = application.clock, application.legal_kind.label.lower()
    return {
        "case": application.case.number,
        "project": application.case.name,
        "application": application.name,
        "sought": label,
        "chapter": law().chapter,
        "received_on": application.received_on,
        "counted_from": period.received_on,
        "due_on": period.due_on,
        "days": period.length,
        "clock_section": period.section,
        "silence": "the application is approved by law"
        if application.silence_approves()
        else f"the project may go on to its other approvals without a {label}",
    }


def authorities(application: Application) -> list[Recipient]:
    """Under 195-7F(1), the review authorities hear whatever the applicant does."""
    return [] if application.silence_approves() else contacts(Contact.Kind.REVIEW_AUTHORITY)


def comment_items(comments: Iterable[Comment]) -> list[Block]:
    return [
        item(
            f"{comment.text}\nStill open: {comment.follow_up}" if comment.follow_up else comment.text,
            number=comment.number,
            note=comment.reference,
        )
        for comment in comments
    ]
