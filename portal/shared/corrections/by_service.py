"""Corrections of a permit's records, whose services take the answers together with a `Fixing`."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from django.utils import timezone

from permits.services.correcting import Fixing
from portal.shared.corrections.kinds import Correction, Row
from portal.shared.forms.moments import moment
from portal.shared.rules import By


class ByService(Correction[Row]):
    at: ClassVar[str] = ""  # The row's field that the form's `day` and `time` stand for.
    corrects: Callable[[Row, Mapping[str, Any], Fixing], None]
    strikes: Callable[[Row, Fixing], None]

    def initial(self, row: Row) -> dict[str, Any]:
        if not self.at:
            return {}
        local = timezone.localtime(getattr(row, self.at))
        return {"day": local.date(), "time": local.time().replace(second=0, microsecond=0)}

    def apply(self, row: Row, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        if self.at:
            data[self.at] = moment(data.pop("day"), data.pop("time"))
        kept = {name: getattr(row, name) for name in self.unasked(row) if hasattr(row, name)}
        self.corrects(row, kept | data, Fixing(reason, confirmed=confirmed, **by))

    def strike(self, row: Row, *, reason: str, confirmed: bool, by: By) -> None:
        self.strikes(row, Fixing(reason, confirmed=confirmed, **by))
