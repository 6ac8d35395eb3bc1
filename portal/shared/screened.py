"""What a visitor has told screening and the shoreland calculator. It stays in their session until they apply."""

from typing import Any

from django.http import HttpRequest
from pydantic_core import to_jsonable_python

from reviews.answers import Answers

_ANSWERS = "screening"
DRAFT = "screening_draft"  # The draft that these answers have already started.
CHOICE = "screening_choice"  # The application and role that they chose before they had an account.


def given(request: HttpRequest) -> dict[str, Any]:
    return dict(request.session.get(_ANSWERS, {}))


def answers(request: HttpRequest) -> Answers:
    return Answers().changed(given(request))


def keep(request: HttpRequest, changes: dict[str, Any]) -> None:
    if (changed := {**given(request), **to_jsonable_python(changes)}) != given(request):
        request.session[_ANSWERS] = changed
        request.session.pop(DRAFT, None)
