"""Requests and decisions count from the day that they leave (195-7F)."""

from datetime import date, datetime

from accounts.models import User
from cases.letters.rules import when_sent
from cases.models import Letter
from ordinance.review import Kind
from reviews.services import effects

NOTICES = (
    "request",
    "agency_request",
    "disapproval",
    "extension_refused",
    *(f"{kind}_approval" for kind in Kind),
)


@when_sent(*NOTICES)
def _takes_effect(letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    if application := effects.application_of(letter):
        effects.take_effect(application, letter, on=on, actor=actor, now=now)
