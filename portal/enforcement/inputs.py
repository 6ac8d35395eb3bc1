"""Questions that several enforcement forms ask."""

from collections.abc import Iterable
from datetime import date, datetime, time
from typing import Any, TypeVar

from django import forms
from django.db.models import Model
from django.http import HttpRequest
from django.utils import timezone

from cases.access import not_own_case
from cases.models import Case, Party
from portal.forms import fields
from portal.rules import user_of

Row = TypeVar("Row", bound=Model)


def time_of_day(label: str, **options: Any) -> forms.TimeField:
    return forms.TimeField(
        label=label,
        widget=forms.TimeInput({"type": "time", "class": "narrow"}, format="%H:%M"),
        input_formats=["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"],
        error_messages={"invalid": "Enter a time, like 9:30 AM."},
        **options,
    )


def moment(day: date, hour: time) -> datetime:
    return datetime.combine(day, hour, timezone.get_current_timezone())


def chosen(rows: Iterable[Row], key: str) -> Row | None:
    return next((row for row in rows if str(row.pk) == key), None)


def party_choices(parties: Iterable[Party]) -> list[tuple[int, str]]:
    return [
        (each.pk, f"{each} ({'former ' if each.ended_on else ''}{each.get_role_display().lower()})") for each in parties
    ]


def which_case(request: HttpRequest) -> forms.ChoiceField:
    """Cleans to the case's number."""
    cases = Case.objects.filter(not_own_case(user_of(request), "pk")).exclude(opened_on=None).order_by("-pk")
    choices = [(each.number, ", ".join(filter(None, [each.address, each.name, each.number]))) for each in cases]
    return fields.one_of("Case", [("", "Choose a case"), *choices], "Newest first.", widget=forms.Select)
