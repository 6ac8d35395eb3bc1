"""What each kind of record offers under "Correct this". A subject declares its own in `corrections.py`."""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, ClassVar, Generic, TypeVar

from django.db.models import Model, Q
from django.http import HttpRequest
from django.urls import reverse

import portal
from accounts.models import User
from cases.access import DESK, Who
from cases.models import Case
from portal.shared.forms.base import Form
from portal.shared.rules import By

Row = TypeVar("Row", bound=Model)


class Correction(Generic[Row]):
    """The page adds the reason, previews the effects and asks before it acts. `apply` and `strike` call services."""

    model: type[Row]
    slug: ClassVar[str]  # In the address.
    needs: ClassVar[Who] = DESK
    mistake: ClassVar[str] = ""  # What striking it does, if it can be struck as entered by mistake.
    via: ClassVar[str] = "case"  # From the row to its case, as a query names it.
    related: ClassVar[tuple[str, ...]] = ()  # What `title` and `is_offered` read.
    asks: ClassVar[type[Form] | None] = None  # None if it can only be struck.
    corrects: Callable[..., object]  # The service that takes the form's answers.
    strikes: Callable[..., object]

    def title(self, row: Row) -> str:
        """Tells it from the others on its case, such as "Payment of $150.00 on March 3, 2027"."""
        raise NotImplementedError

    def on_case(self, case: Case) -> Iterable[Row]:
        rows = self.model._default_manager.filter(Q((self.via, case)))
        return rows.select_related(*self.related) if self.related else rows

    def case_of(self, row: Row) -> Case | None:
        case: Case | None = attrgetter(self.via.replace("__", "."))(row)
        return case

    def is_offered(self, row: Row, user: User) -> bool:
        """Not once it is struck, nor to someone who may not see it."""
        return True

    def unasked(self, row: Row) -> Iterable[str]:
        return ()

    def initial(self, row: Row) -> dict[str, Any]:
        """What the row's own fields do not give."""
        return {}

    def form(self, request: HttpRequest, row: Row) -> Form | None:
        """Filled in with what is on record."""
        if not self.asks:
            return None
        initial = {name: getattr(row, name, None) for name in self.asks.base_fields} | self.initial(row)
        form = self.asks(request, case=self.case_of(row), initial=initial)
        for name in self.unasked(row):
            del form.fields[name]
        return form

    def apply(self, row: Row, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        self.corrects(row, **data, reason=reason, **by)

    def strike(self, row: Row, *, reason: str, confirmed: bool, by: By) -> None:
        self.strikes(row, reason=reason, **by)

    def back(self, row: Row) -> str:
        case = self.case_of(row)
        return case.get_absolute_url() if case else reverse("home")

    def allows(self, row: Row, user: User) -> bool:
        case = self.case_of(row)
        return (self.needs.allows(user, case) if case else user.holds(*self.needs.staff)) and self.is_offered(row, user)

    def path(self, row: Row) -> str:
        return reverse("correct", args=[self.slug, row.pk])


@cache
def corrections() -> dict[str, Correction[Any]]:
    for subject in pkgutil.iter_modules(portal.__path__):
        if subject.ispkg and find_spec(name := f"portal.{subject.name}.corrections"):
            import_module(name)
    return {kind.slug: kind() for kind in _declared(Correction) if hasattr(kind, "slug")}


def _declared(kind: type[Correction[Any]]) -> list[type[Correction[Any]]]:
    return [each for child in kind.__subclasses__() for each in (child, *_declared(child))]
