"""Asking where something is: typed coordinates, and a map to pick them on if the office has one."""

from typing import Any

from crispy_forms.layout import HTML, LayoutObject
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from cases.coordinates import EXAMPLE, Point, read_point
from cases.models import BaseMap
from cases.parsing import Unreadable
from portal.shared.forms import fields


class Coordinates(fields.Text):
    def __init__(self, label: str = "Latitude and longitude", hint: str = "", **options: Any) -> None:
        hint = f"{hint} Like {EXAMPLE}. A phone's map shows them when you press and hold on a spot.".strip()
        super().__init__(label, hint, attrs={"autocomplete": "off"}, **options)

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        try:
            return read_point(text) if text else None
        except Unreadable as error:
            raise ValidationError(str(error)) from None


def with_picker(near: Point | None = None) -> list[str | LayoutObject]:
    """The layout of the field named `pin`."""
    if not BaseMap.load().tile_url:
        return ["pin"]
    return [HTML(render_to_string("maps/picker_frame.html", {"near": near})), "pin"]
