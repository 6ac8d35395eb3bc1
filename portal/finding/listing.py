"""A list whose filters, order and page are all in its URL, so that it can be bookmarked and sent."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable
from django.http import HttpRequest

from portal.finding.matching import LONGEST
from portal.forms import fields

PAGE_SIZE = 50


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


def pick(label: str, choices: Iterable[tuple[str, Any]], *, blank: str = "Any") -> forms.ChoiceField:
    errors = {"invalid_choice": "Choose one from the list."}
    return fields.one_of(label, [("", blank), *choices], widget=forms.Select, required=False, error_messages=errors)


def day(label: str) -> fields.Day:
    field = fields.Day(label, "", required=False)
    field.widget.attrs["placeholder"] = "m/d/yyyy"
    return field


@dataclass(frozen=True)
class Column:
    label: str
    key: str = ""
    order: Combinable | None = None  # None if the list cannot be sorted by it.


@dataclass(frozen=True)
class Listing:
    paged: Page[Any]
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


def listing(request: HttpRequest, rows: QuerySet[Any], columns: Iterable[Column], default: str) -> Listing:
    """`sort` is a column's key, with a minus sign for descending. Blanks go last either way."""
    orders: dict[str, Any] = {column.key: column.order for column in columns if column.order is not None}
    sort = request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in orders else default
    order = orders[sort.removeprefix("-")]
    if sort.startswith("-"):
        rows = rows.order_by(order.desc(nulls_last=True), F("pk").desc())
    else:
        rows = rows.order_by(order.asc(nulls_last=True), "pk")
    return Listing(page_of(request, rows), columns, sort)


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
