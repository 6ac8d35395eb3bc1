"""A tax key in an unusual form is accepted, since the county may have issued it, but it gets a second look."""

import re
from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest

from cases.formatting import listed
from cases.law import law
from cases.models import Parcel


def warn_of_odd_keys(request: HttpRequest, tax_keys: Iterable[str]) -> None:
    if odd := listed(key for key in tax_keys if not re.fullmatch(law().tax_key_pattern, Parcel.normalize(key))):
        usual = f"Tax keys here usually look like {law().tax_key_example}."
        messages.warning(request, f"Saved, but please check {odd}. {usual}")
