"""Finds the permit that a row means, however its number was written."""

import re
from collections import defaultdict
from datetime import date
from itertools import accumulate

from cases.models import CaseParcel, Parcel
from permits.models import Permit


class Permits:
    """The office's permits, read once."""

    def __init__(self) -> None:
        self.cases: dict[str, int] = {}
        self.issued_on: dict[str, date | None] = {}
        self._by_digits: dict[str, set[str]] = defaultdict(set)
        self._by_parcel: dict[str, set[str]] = defaultdict(set)
        for number, case, issued_on in Permit.objects.values_list("number", "case", "issued_on"):
            number = number.upper()
            self.cases[number], self.issued_on[number] = case, issued_on
            for digits in _digits(number):
                self._by_digits[digits].add(number)
        sites = CaseParcel.objects.filter(removed_on=None, case__permits__isnull=False)
        for key, number in sites.values_list("parcel__key", "case__permits__number"):
            self._by_parcel[key].add(number.upper())

    def same_as(self, number: str) -> list[str]:
        """Those that differ only in leading zeros, or in hyphens that one of the two leaves out."""
        return [each for each in self.like(number) if _is_same(number, each)]

    def like(self, number: str) -> list[str]:
        """Those with the same digits, whatever their letters."""
        return sorted({each for digits in _digits(number) for each in self._by_digits.get(digits, ())})

    def at(self, tax_keys: list[str]) -> list[str]:
        return sorted({each for key in tax_keys for each in self._by_parcel.get(Parcel.normalize(key), ())})


def _parts(number: str) -> list[str]:
    return re.findall(r"[A-Z]+|\d+", number)


def _without_zeros(parts: list[str]) -> list[str]:
    return [part.lstrip("0") or "0" for part in parts]


def _digits(number: str) -> set[str]:
    figures = [part for part in _parts(number) if part.isdigit()]
    return {"".join(figures), "".join(_without_zeros(figures))} if figures else {number.replace("-", "")}


def _is_same(one: str, other: str) -> bool:
    first, second = _parts(one), _parts(other)
    if _without_zeros(first) == _without_zeros(second):
        return True
    breaks, others = (set(accumulate(map(len, parts))) for parts in (first, second))
    return "".join(first) == "".join(second) and (breaks <= others or others <= breaks)  # 1-12 is not 11-2.
