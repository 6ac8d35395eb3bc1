"""Keeps what was typed when a form arrives after its sign-in has ended, and hands it back afterwards."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, QueryDict

from cases.services.fees.payment_checks import without_card_numbers

_KEY = "rescued_forms"
_MOST_KEPT = 5


def typed_in(data: QueryDict) -> dict[str, list[str]]:
    return {
        name: [value.replace("\0", "") for value in values]  # PostgreSQL cannot store a null character.
        for name, values in data.lists()
        if name != "csrfmiddlewaretoken" and "password" not in name and "\0" not in name
    }


def as_form_data(typed: Mapping[str, list[str]]) -> QueryDict:
    data = QueryDict(mutable=True)
    for name, values in typed.items():
        data.setlist(name, values)
    return data


def keep(request: HttpRequest) -> None:
    earlier = list(request.session.get(_KEY, {}).items())[-_MOST_KEPT + 1 :]
    typed = {name: list(map(without_card_numbers, values)) for name, values in typed_in(request.POST).items()}
    request.session[_KEY] = {**dict(earlier), request.path: [typed, bool(request.FILES)]}


def hand_back(request: HttpRequest) -> QueryDict | None:
    if request.path not in request.session.get(_KEY, {}):
        return None
    typed, had_files = request.session[_KEY].pop(request.path)
    request.session.modified = True
    files = " Attach your files again." if had_files else ""
    messages.warning(request, f"What you typed is still here, but it has not been sent yet.{files}")
    return as_form_data(typed)


def is_background(request: HttpRequest) -> bool:
    """Sent by a page's script, which cannot follow a redirect to a form."""
    return request.headers.get("X-Requested-With") == "fetch"
