"""How the design summary follows an application."""

from cases.letters.wording import Block
from reviews.models import Application, Submission


def freeze_design(submission: Submission) -> None:
    pass


def design_attachment(application: Application) -> list[Block]:
    return []
