"""Fields that take what people really type."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator

from cases import parsing
from cases.formatting import dollars
from cases.services.fees.payment_checks import without_card_numbers
from ordinance.law import SQ_FT_PER_ACRE, figure_text

LONGEST_TEXT = 20_000


class Text(forms.CharField):
    """No `maxlength` in the page: a browser would silently cut pasted text."""

    def __init__(
        self,
        label: str,
        hint: str = "",
        *,
        limit: int = 200,
        rows: int = 0,
        attrs: dict[str, str] | None = None,
        **options: Any,
    ) -> None:
        widget = forms.Textarea({"rows": rows, **(attrs or {})}) if rows else forms.TextInput(attrs)
        super().__init__(label=label, help_text=hint, **{"widget": widget, **options})
        self.limit = limit

    def to_python(self, value: Any) -> Any:
        text = re.sub(r"\r\n?|[\v\f\u2028\u2029]", "\n", super().to_python(value) or "")
        text = re.sub(r"[\x00-\x08\x0e-\x1f\x7f]", "", text)
        too_long = "Shorten this to %(limit_value)d characters. It has %(show_value)d."
        MaxLengthValidator(self.limit, too_long)(text)
        return text if isinstance(self.widget, forms.Textarea) else " ".join(text.split())


class LongText(Text):
    def __init__(self, label: str, hint: str = "", *, rows: int = 4, **options: Any) -> None:
        super().__init__(label, hint, rows=rows, **{"limit": LONGEST_TEXT, **options})


class PaymentNumber(Text):
    """A card number that was typed here is not even shown again."""

    def __init__(self, label: str = "Check or confirmation number", hint: str = "Never a card number.") -> None:
        super().__init__(label, hint, limit=60, required=False, attrs={"autocomplete": "off"})

    def prepare_value(self, value: Any) -> Any:
        return value and without_card_numbers(value)


class Address(Text):
    def __init__(
        self, label: str = "Mailing address", hint: str = "Street, then city, state and ZIP code.", **options: Any
    ) -> None:
        super().__init__(label, hint, rows=2, limit=300, **options)


class _Read(Text):
    """Text that one of the readers in `cases.parsing` turns into a value."""

    def read(self, text: str) -> Any:
        raise NotImplementedError

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        try:
            return self.read(text) if text else None
        except parsing.Unreadable as error:
            raise ValidationError(str(error)) from None


class Number(_Read):
    keypad = "decimal"

    def __init__(
        self, label: str, hint: str = "", *, suffix: str = "", unit: re.Pattern[str] | None = None, **options: Any
    ) -> None:
        super().__init__(label, hint, attrs={"inputmode": self.keypad, "class": "narrow"}, **options)
        self.suffix, self.unit = suffix, unit

    def read(self, text: str) -> Decimal:
        return parsing.read_number(text, self.unit).quantize(Decimal("0.0001"), "ROUND_DOWN")

    def prepare_value(self, value: Any) -> Any:
        return figure_text(value) if isinstance(value, Decimal) else value


class Money(Number):
    """Cleans to whole cents."""

    prefix = "$"

    def read(self, text: str) -> Any:
        return parsing.read_cents(text)

    def prepare_value(self, value: Any) -> Any:
        return dollars(value).removeprefix("$") if isinstance(value, int) else value


class _AreaInput(forms.TextInput):
    template_name = "shared/parts/area_input.html"

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> tuple[str, str]:
        return data.get(name, ""), data.get(f"{name}_unit", "")

    def format_value(self, value: Any) -> Any:
        return value


class Area(_Read):
    """Square feet or acres. Cleans to square feet. It asks for no number pad, which could not type “40 x 80”."""

    def __init__(self, label: str, hint: str = "", **options: Any) -> None:
        super().__init__(label, hint, widget=_AreaInput({"class": "narrow"}), **options)

    def to_python(self, value: Any) -> Any:
        text, self._unit = value
        return super().to_python(text)

    def read(self, text: str) -> Decimal:
        return parsing.read_area(text, in_acres=self._unit == "acres")

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, Decimal):
            return value or ("", "")
        acres = value / SQ_FT_PER_ACRE
        return (figure_text(acres), "acres") if value and acres == round(acres, 2) else (figure_text(value), "sq_ft")


class Day(_Read):
    def __init__(self, label: str, hint: str = "Month/day/year, like 3/4/2027.", **options: Any) -> None:
        super().__init__(label, hint, attrs={"class": "narrow", "autocomplete": "off"}, **options)

    def read(self, text: str) -> date:
        return parsing.read_date(text)

    def prepare_value(self, value: Any) -> Any:
        return f"{value.month}/{value.day}/{value.year}" if isinstance(value, date) else value


class Lines(_Read):
    """One item a line. Cleans to a list."""

    def __init__(self, label: str, hint: str = "One on each line.", *, rows: int = 4, **options: Any) -> None:
        super().__init__(label, hint, rows=rows, limit=LONGEST_TEXT, **options)

    def read(self, text: str) -> list[str]:
        return parsing.read_items(text)

    def to_python(self, value: Any) -> Any:
        return super().to_python(value) or []

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


class TaxKeys(Lines):
    def read(self, text: str) -> list[str]:
        return parsing.read_tax_keys(text)


class WebAddress(_Read):
    def read(self, text: str) -> str:
        address = text if "://" in text else f"https://{text}"
        try:
            parts = urlsplit(address)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in address
        except ValueError:
            usable = False
        if not usable:
            raise parsing.Unreadable("Enter a web address, like https://permits.example.gov.")
        if len(address) > self.limit:
            raise parsing.Unreadable(f"Shorten this to {self.limit} characters, counting https://.")
        return address

    def clean(self, value: Any) -> Any:
        return super().clean(value) or ""


class PortalAddress(WebAddress):
    """Links are built on it, so the page of a pasted address is left off."""

    def read(self, text: str) -> str:
        parts = urlsplit(super().read(text))
        return f"{parts.scheme}://{parts.netloc}"


def email(label: str = "Email", hint: str = "", **options: Any) -> forms.EmailField:
    return forms.EmailField(label=label, help_text=hint, max_length=254, **options)


def phone(label: str = "Daytime phone", **options: Any) -> Text:
    return Text(label, limit=40, attrs={"type": "tel", "class": "narrow"}, **options)


def check(label: str, hint: str = "", *, required: bool = False, **options: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=hint, required=required, **options)


def one_of(label: str, choices: Iterable[tuple[Any, str]], hint: str = "", **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, help_text=hint, choices=list(choices), **{"widget": forms.RadioSelect, **options}
    )


def any_of(label: str, choices: Iterable[tuple[Any, str]], hint: str = "", **options: Any) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(label=label, help_text=hint, choices=list(choices), widget=widget, **options)
