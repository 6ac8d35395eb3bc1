"""A list whose filters, order and page are all in its URL, so that it can be bookmarked and sent."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpRequest

from portal.shared.forms import fields
from portal.shared.lists.paging import Paged, page_of
from portal.shared.lists.terms import LONGEST


class Filters(forms.Form):
    """Read from the query string. Subclasses add to the search box."""

    q = fields.Text("Name, address, tax key or number", limit=LONGEST, required=False, attrs={"type": "search"})

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET, label_suffix="", auto_id="filter_%s")
        for field in self.fields.values():
            field.widget.attrs["class"] = "form-select" if isinstance(field, forms.ChoiceField) else "form-control"

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value} if self.is_valid() else {}

    def narrow(self, rows: QuerySet[Any], **lookups: str) -> QuerySet[Any]:
        """Applies the filters that are plain lookups. One that cannot be read shows no rows, rather than wrong ones."""
        if not self.is_valid():
            return rows.none()
        return rows.filter(**{lookups[name]: value for name, value in self.chosen.items() if name in lookups})


class _Select(forms.Select):
    template_name = "shared/lists/select.html"  # Django's own includes two more templates for each option.


def pick(label: str, choices: Iterable[tuple[str, Any]], *, blank: str = "Any") -> forms.ChoiceField:
    errors = {"invalid_choice": "Choose one from the list."}
    return fields.one_of(label, [("", blank), *choices], widget=_Select, required=False, error_messages=errors)


def day(label: str) -> fields.Day:
    field = fields.Day(label, "", required=False)
    field.widget.attrs["placeholder"] = "m/d/yyyy"
    return field


@dataclass(frozen=True)
class Column:
    label: str
    key: str = ""
    order: Any = None  # What to sort by, for which there should be an index.
    tie: str = "pk"  # The row's key as that index has it, where many rows share a value.


@dataclass(frozen=True)
class Listing:
    paged: Paged
    columns: Iterable[Column]
    sort: str

    @property
    def headings(self) -> list[Mapping[str, str]]:
        directions = {self.sort.removeprefix("-"): "descending" if self.sort.startswith("-") else "ascending"}
        return [
            {
                "label": column.label,
                "direction": directions.get(column.key, ""),
                "next": f"-{column.key}" if self.sort == column.key else column.key,
            }
            for column in self.columns
        ]


def listing(
    request: HttpRequest, rows: QuerySet[Any], columns: Iterable[Column], default: str, *, shown: QuerySet[Any]
) -> Listing:
    """`sort` is a column's key, with a minus sign for descending. The page's rows are read from `shown`."""
    by_key = {column.key: column for column in columns if column.key}
    sort = request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in by_key else default
    runs = sorted_by(by_key[sort.removeprefix("-")], rows, descending=sort.startswith("-"))
    return Listing(page_of(request, runs, shown=shown), columns, sort)


def sorted_by(column: Column, rows: QuerySet[Any], *, descending: bool = False) -> Iterator[QuerySet[Any]]:
    """Blanks go last either way. They are a run of their own, because no one index would serve both orders."""

    def ordered(part: QuerySet[Any], order: Any) -> QuerySet[Any]:
        keys = [F("pk")] if order is None else [order, F(column.tie)]
        return part.order_by(*(key.desc() if descending else key.asc() for key in keys))

    if isinstance(column.order, F):
        blank = f"{column.order.name}__isnull"  # type: ignore[attr-defined]
        yield ordered(rows.filter(**{blank: False}), column.order)
        yield ordered(rows.filter(**{blank: True}), None)
    else:
        yield ordered(rows, column.order)
