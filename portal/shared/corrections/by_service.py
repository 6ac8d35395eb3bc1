"""Corrections of a permit's records, which all ask some of a row's own fields and hand them to a service."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any, ClassVar

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from cases.models import Case
from permits.services.correcting import Fixing
from portal.shared.corrections.kinds import Correction, Row
from portal.shared.forms.base import Form
from portal.shared.forms.moments import moment
from portal.shared.rules import By


class ByService(Correction[Row]):
    via: ClassVar[str] = "case"  # From the row to its case, as a query names it.
    related: ClassVar[tuple[str, ...]] = ()  # What `title` and `is_offered` read.
    asks: ClassVar[type[Form] | None] = None
    at: ClassVar[str] = ""  # The row's field that the form's `day` and `time` stand for.
    corrects: Callable[[Row, Mapping[str, Any], Fixing], None]
    strikes: Callable[[Row, Fixing], None]

    def on_case(self, case: Case) -> Iterable[Row]:
        rows = self.model._default_manager.filter(Q((self.via, case)))
        return rows.select_related(*self.related) if self.related else rows

    def case_of(self, row: Row) -> Case | None:
        case: Case | None = attrgetter(self.via.replace("__", "."))(row)
        return case

    def unasked(self, row: Row) -> Iterable[str]:
        return ()

    def initial(self, row: Row) -> dict[str, Any]:
        """What the row's own fields do not give."""
        return {}

    def form(self, request: HttpRequest, row: Row) -> Form | None:
        if not self.asks:
            return None
        initial = {name: getattr(row, name, None) for name in self.asks.base_fields} | self.initial(row)
        if self.at:
            local = timezone.localtime(getattr(row, self.at))
            initial |= {"day": local.date(), "time": local.time().replace(second=0, microsecond=0)}
        form = self.asks(request, case=self.case_of(row), initial=initial)
        for name in self.unasked(row):
            del form.fields[name]
        return form

    def apply(self, row: Row, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        if self.at:
            data[self.at] = moment(data.pop("day"), data.pop("time"))
        kept = {name: getattr(row, name) for name in self.unasked(row) if hasattr(row, name)}
        self.corrects(row, kept | data, Fixing(reason, confirmed=confirmed, **by))

    def strike(self, row: Row, *, reason: str, confirmed: bool, by: By) -> None:
        self.strikes(row, Fixing(reason, confirmed=confirmed, **by))
