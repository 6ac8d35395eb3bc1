from collections.abc import Iterable
from datetime import date, datetime

from cases.models import Case


def cases_due(today: date) -> Iterable[Case]:
    return []


def attend(case: Case, now: datetime) -> None:
    pass
