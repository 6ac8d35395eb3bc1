"""Reads numbers, money, dates and lists as people type them. What could mean two things is refused."""

import re
import unicodedata
from datetime import date, datetime
from decimal import Decimal

from cases.formatting import lines
from cases.models import Parcel
from ordinance.law import SQ_FT_PER_ACRE

LARGEST = Decimal(1_000_000_000)
_FIRST_YEAR, _LAST_YEAR = 1950, 2099

_PLAIN = re.compile(r"([1-9]\d{0,2}([, ]\d{3})+|\d+)(\.\d*)?|\.\d+", re.ASCII)
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+)/([1-9]\d*)", re.ASCII)
_ACRES = re.compile(r"\s*(acres?|ac\.?)$")
SQ_FT = re.compile(r"\s*(sq\.? ?(ft\.?|feet)|square f(ee|oo)t|s\.?f\.?|ft\^?2)$")
FEET = re.compile(r"\s*((linear |lineal )?(ft\.?|feet|foot)|lf|['\u2019\u2032])$")
CUBIC_YARDS = re.compile(r"\s*((cu\.? ?|cubic )?(yds?\.?|yards?)3?|cy)$")
PERCENT = re.compile(r"\s*(%|percent)$")
HOURS = re.compile(r"\s*(hours?|hrs?\.?|h)$")
_DATE_FORMATS = ("%m %d %Y", "%m %d %y", "%Y %m %d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d %b %y")
_NEXT_KEY = re.compile(r"(?<=\d{3}) +(?=[A-Za-z]{3,4} ?\d{4})")


class Unreadable(ValueError):
    """The message may quote what was typed. A long quotation is cut, or it would bury the advice."""

    def __init__(self, message: str) -> None:
        super().__init__(re.sub(r"“([^”]{60})[^”]+”", r"“\1…”", message))


def _tidy(text: str) -> str:
    # Normalizing would otherwise turn 1½ into 11/2 and 10³ into 103.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅟])", " ", re.sub(r"(?<=\d)(?=[¹²³⁰-₉])", "^", text))
    return " ".join(unicodedata.normalize("NFKC", spaced).replace("\N{FRACTION SLASH}", "/").lower().split())


def read_number(text: str, unit: re.Pattern[str] | None = None) -> Decimal:
    digits = unit.sub("", _tidy(text)) if unit else _tidy(text)
    if digits.startswith(("-", "\N{MINUS SIGN}")):
        raise Unreadable("Enter a number that is not negative.")
    if _PLAIN.fullmatch(digits):
        number = Decimal(re.sub("[, ]", "", digits))
    elif fraction := _FRACTION.fullmatch(digits):
        number = round(min(Decimal(fraction[1] or 0) + Decimal(fraction[2]) / Decimal(fraction[3]), LARGEST + 1), 6)
    elif re.fullmatch(r"[\d.]+,[\d,.]*", digits):
        raise Unreadable(f"“{text.strip()}” could be read two ways. Use a period for decimals, like 1.5 or 12,000.")
    else:
        raise Unreadable(f"“{text.strip()}” is not a number. Use digits, like 12,000 or 1.5.")
    if number > LARGEST:
        raise Unreadable(f"Enter a number up to {LARGEST:,}.")
    return number


def read_area(text: str, *, in_acres: bool = False) -> Decimal:
    """Square feet. A unit in the text wins over `in_acres`, and "40 x 80" is measured in feet."""
    tidy = _tidy(text)
    if len(sides := re.split(r" ?(?:x|\N{MULTIPLICATION SIGN}|by) ?(?=\d)", tidy)) == 2:
        sq_ft = read_number(sides[0], FEET) * read_number(sides[1], FEET)
    elif _ACRES.search(tidy) or (in_acres and not SQ_FT.search(tidy)):
        sq_ft = read_number(text, _ACRES) * SQ_FT_PER_ACRE
    else:
        sq_ft = read_number(text, SQ_FT)
    if sq_ft > LARGEST:
        raise Unreadable(f"That is more than {LARGEST:,} square feet. Check the unit.")
    return sq_ft.quantize(Decimal("0.01"), "ROUND_DOWN")


def read_cents(text: str) -> int:
    cents = read_number(text.replace("$", "", 1)) * 100
    # 12.500 may be a slip for 12,500, and 3/4 a date in the wrong box.
    if re.search(r"\.\d{3}|/", _tidy(text)):
        raise Unreadable("Enter dollars and whole cents, like 12,500.00.")
    return int(cents)


def read_date(text: str) -> date:
    """Month first, as in the United States."""
    tidy = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", "", _tidy(text))
    tidy = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", re.sub(r"\bsept\b", "sep", tidy))
    tidy = " ".join(re.split(r"[\s/.,-]+", tidy.strip(". ")))
    for pattern in _DATE_FORMATS:
        try:
            day = datetime.strptime(tidy, pattern).date()  # noqa: DTZ007 - a date has no time zone
        except ValueError:
            continue
        if not _FIRST_YEAR <= day.year <= _LAST_YEAR:
            raise Unreadable(f"Enter a year from {_FIRST_YEAR} to {_LAST_YEAR}.")
        return day
    raise Unreadable(f"“{text.strip()}” is not a date that we can read. Enter month, day and year, like 3/4/2027.")


def read_tax_keys(text: str) -> list[str]:
    keys: dict[str, str] = {}
    for typed in re.split(r"[\r\n\t,;]+|\s+(?:and|&)\s+", _NEXT_KEY.sub("\n", text)):
        if normal := Parcel.normalize(typed):
            if max(len(typed.strip()), len(normal)) > 30:
                raise Unreadable(f"“{typed.strip()[:40]}” is too long for a tax key. Put each key on its own line.")
            keys.setdefault(normal, " ".join(typed.split()))
    return list(keys.values())


def read_items(text: str) -> list[str]:
    """One item a line, without the numbers or bullets that came with pasted text."""
    return [re.sub(r"^(\(?\d{1,3}[.)]|[-*•])\s+", "", line) for line in lines(text)]
