"""A field's value as the text in its boxes, so that a saved value and a posted one can be compared and swapped."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from portal.shared.forms import fields
from portal.shared.forms.merging import Mark, mark_of
from portal.shared.unsent_forms import as_form_data

Boxes = dict[str, list[str]]


def can_merge(bound: forms.BoundField) -> bool:
    """A password or a file is never shown, and a default such as today's date is nobody's change."""
    unseen = isinstance(bound.field.widget, forms.PasswordInput | forms.FileInput)
    return not (
        unseen or bound.field.disabled or (callable(bound.field.initial) and bound.name not in bound.form.initial)
    )


def _is_set(bound: forms.BoundField) -> bool:
    widget = bound.field.widget
    return isinstance(widget, forms.MultipleHiddenInput) or getattr(widget, "allow_multiple_selected", False)


def among(bound: forms.BoundField, typed: Mapping[str, list[str]]) -> Boxes:
    names = [bound.name, f"{bound.name}_unit"] if isinstance(bound.field, fields.Area) else [bound.name]
    return {name: list(typed.get(name, [])) for name in names}


def of_initial(bound: forms.BoundField) -> Boxes:
    name, field = bound.name, bound.field
    value = field.prepare_value(bound.form.get_initial_for_field(field, name))
    if isinstance(field, forms.BooleanField):
        return {name: ["on"] if value else []}
    if isinstance(field, fields.Area):
        return {name: [value[0]], f"{name}_unit": [value[1]]}
    shown: Any = field.widget.format_value(value)
    return {name: list(map(str, shown)) if isinstance(shown, list | tuple) else [str(shown or "")]}


def _value(bound: forms.BoundField, boxes: Boxes) -> Any:
    sent = as_form_data({name: values for name, values in boxes.items() if values})
    return bound.field.widget.value_from_datadict(sent, {}, bound.name)


def mark(bound: forms.BoundField, boxes: Boxes) -> Mark:
    """The same for two ways of typing one value."""
    if _is_set(bound):
        return boxes[bound.name]
    value = _value(bound, boxes)
    if isinstance(bound.field, fields.Text):
        try:
            value = bound.field.to_python(value)
        except ValidationError:
            value = [text.split() for texts in boxes.values() for text in texts]
    return mark_of(value.normalize() if isinstance(value, Decimal) else "" if value is None else value)


def in_words(bound: forms.BoundField, boxes: Boxes) -> str:
    value, field = _value(bound, boxes), bound.field
    if isinstance(field, forms.BooleanField):
        return "Checked" if value else "Not checked"
    if isinstance(field, fields.Area):
        return value[0] and f"{value[0]} ({'acres' if value[1] == 'acres' else 'square feet'})"
    labels = {str(key): str(label).partition("\n")[0] for key, label in getattr(field, "choices", ())}
    return labels.get(value, value) or ""
