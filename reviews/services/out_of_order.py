"""Facts that are entered in another order than they happened."""

from datetime import date

from cases.models import Letter
from reviews.models import Submission


def possible_answer(letter: Letter) -> Submission | None:
    return None


def ask_if_answered(letter: Letter, *, on: date, answered: bool | None) -> None:
    pass
