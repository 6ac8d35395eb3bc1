"""A date and a time of day, asked side by side."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone

from cases import clock
from portal.shared.forms import fields
from portal.shared.forms.base import Form


class Time(forms.TimeField):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(
            label=label,
            input_formats=["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"],
            widget=forms.TimeInput({"type": "time", "class": "narrow"}, "%H:%M"),
            error_messages={"invalid": "Enter a time, like 2:30 PM."},
            **options,
        )

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(".", "") if isinstance(value, str) else value)


def moment(day: date, hour: time) -> datetime:
    return datetime.combine(day, hour, timezone.get_current_timezone())


class MomentForm(Form):
    """Starts at the present moment."""

    day = fields.Day("Date", "", initial=clock.today)
    time = Time("Time", initial=lambda: timezone.localtime(clock.now()).time())

    def moment(self, time_field: str = "time") -> datetime:
        return moment(self.cleaned_data["day"], self.cleaned_data[time_field])
