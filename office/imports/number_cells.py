"""A workbook's number cell, as it shows."""

import re
from decimal import ROUND_HALF_UP, Decimal

_PIECE = re.compile(r'"([^"]*)"|\\(.)|([0#?.])|\[[^]]*\]|[_*].|,|(.)')
_CONDITION = re.compile(r"\[<=(\d+)\]")  # As in the formats for telephone numbers and ZIP codes.
_PLACES = ("0", "#", "?")


class Number(str):
    """Its text is what the cell shows, which is how a tax key or ZIP code is read. An amount is read from `exact`."""

    exact: str
    rounded: bool  # The format hides some of its digits.

    @classmethod
    def of(cls, value: float, number_format: str) -> "Number":
        exact = Decimal(f"{value:.15g}")  # As many digits as Excel keeps, which hides a sum's binary dust.
        shown, rounded = _shown(exact, number_format)
        number = cls(shown)
        number.exact, number.rounded = f"{exact:f}", rounded
        return number


def _shown(value: Decimal, number_format: str) -> tuple[str, bool]:
    first, *others = number_format.split(";")
    limit = _CONDITION.search(first)
    section = others[0] if others and limit and value > int(limit[1]) else first
    # Each piece is a digit's place or the point, or else words.
    pieces = [(mark, quoted or escaped or other) for quoted, escaped, mark, other in _PIECE.findall(section)]
    marks = [mark for mark, _ in pieces]
    scaled = re.search(r"%|[Ee][+-]|\?/|[0#],+(?![0#?,])", re.sub(r'"[^"]*"', "", section))
    if scaled or not 0 <= value < 10**15 or not set(marks) & set(_PLACES):
        return f"{value:f}", False
    point = marks.index(".") if "." in marks else len(marks)
    decimals = min(sum(mark in _PLACES for mark in marks[point:]), 12)
    near = value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    whole, _, fraction = f"{near:f}".partition(".")
    left = _filled(pieces[:point][::-1], whole.lstrip("0")[::-1])[::-1]
    right = _filled(pieces[point + 1 :], fraction.rstrip("0"))
    return "".join([*left, "." if "".join(right)[:1].isdigit() else "", *right]).strip() or "0", near != value


def _filled(pieces: list[tuple[str, str]], digits: str) -> list[str]:
    """Works outward from the point. The outermost place takes all the digits that are left."""
    shown, places = [], sum(mark in _PLACES for mark, _ in pieces)
    for mark, words in pieces:
        if mark in _PLACES:
            places -= 1
            taken, digits = (digits[:1], digits[1:]) if places else (digits, "")
            shown += list(taken or ("0" if mark == "0" else ""))
        else:
            shown.append(words or mark)
    return [*digits, *shown]
