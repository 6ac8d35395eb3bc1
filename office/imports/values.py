"""Reads one cell. `cases.parsing` does the work; this adds what only spreadsheets do to a value."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from cases import parsing
from cases.formatting import listed
from cases.parsing import Unreadable

_NOTHING = re.compile(r"[-\u2013\u2014?.]*|n/?a|#n/a|none|null|nan|unknown|tbd|\\n", re.IGNORECASE)
_TIME = re.compile(r"(T|,? (at )?)\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]\.?m\.?)?(Z|[+-]\d\d:?\d\d)?$", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[1-7]\d{4}(\.\d+)?")  # A date whose cell lost its format.
_EXCEL_DAY_ZERO, _DAY_ZERO_OF_1904 = date(1899, 12, 30), date(1904, 1, 1)


def is_blank(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def plain(text: str) -> str:
    """For comparing names: small letters and digits without accents, with single spaces between."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", bare.casefold().replace("#", " number ")))


def text(limit: int, *, lines: bool = False) -> Callable[[str], str]:
    def read(typed_in: str) -> str:
        if len(typed_in) > limit:
            raise Unreadable(f"This is {len(typed_in):,} characters long. Shorten it to {limit:,}.")
        return typed_in if lines else typed_in.replace("\n", " ")

    return read


def day(typed_in: str) -> date:
    bare = _TIME.sub("", typed_in)
    if _DAY_NUMBER.fullmatch(bare):
        bare = str(_EXCEL_DAY_ZERO + timedelta(days=int(bare[:5])))
    bare = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", bare)
    parts = re.fullmatch(r"(\d\d?)[/.-](\d\d?)[/.-](\d\d|\d{4})", bare)
    if parts and 12 < int(parts[1]) <= 31 and int(parts[2]) <= 12:
        raise Unreadable(
            f"“{typed_in}” has the day first, so other dates in this column could be read two ways. "
            "Write them all month first, like 3/14/2024, or as 2024-03-14."
        )
    if parts and re.fullmatch(r"\d\d\.\d\d\.\d+", bare) and parts[1] != parts[2] and int(parts[2]) <= 12:
        raise Unreadable(f"“{typed_in}” could have the day or the month first. Write it like 3/4/2024, month first.")
    with suppress(Unreadable):
        return parsing.read_date(re.sub(r"^([A-Za-z]+\.? \d\d?,?) (\d\d)$", r"\1 20\2", bare))
    return parsing.read_date(typed_in)  # For its message, which quotes the cell as it stands.


def from_1904(typed_in: str) -> str:
    """Workbooks begun on an old Mac number their days from another year."""
    return str(_DAY_ZERO_OF_1904 + timedelta(days=int(typed_in[:5]))) if _DAY_NUMBER.fullmatch(typed_in) else typed_in


def cents(typed_in: str) -> int:
    bare = re.sub(r"^US ?(?=\$)|USD", "", typed_in, flags=re.IGNORECASE).strip()
    if re.fullmatch(r"\$? ?\(.*\)", bare):
        raise Unreadable(f"“{typed_in}” in parentheses is a negative amount. Enter the amount held.")
    if re.fullmatch(r"\d\.\d\dE\+\d\d", bare):  # Excel's own short form, which has lost the other digits.
        raise Unreadable(f"The spreadsheet rounded this to {typed_in}. Format the column as currency and save again.")
    if not (amount := parsing.read_cents(_with_point(bare))):
        raise Unreadable("Enter an amount above zero.")
    return amount


def acres(typed_in: str) -> Decimal:
    """Square feet, from a column of acres."""
    if re.fullmatch(r"\d{1,3},\d{3}", typed_in):
        whole, fraction = typed_in.split(",")
        raise Unreadable(f"“{typed_in}” could be read two ways. Write {whole}.{fraction} or {whole}{fraction}.")
    return parsing.read_area(_with_point(typed_in), in_acres=True)


def square_feet(typed_in: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed_in):
        raise Unreadable(f"“{typed_in}” could be read two ways. Write {typed_in.replace('.', ',')}, or round it.")
    return parsing.read_area(_with_point(typed_in))


def months(typed_in: str) -> int:
    number = parsing.read_number(_with_point(typed_in), re.compile(r" ?(months?|mos?\.?)$"))
    if number % 1 or not 1 <= number <= 120:
        raise Unreadable("Enter a whole number of months from 1 to 120.")
    return int(number)


def tax_keys(typed_in: str) -> list[str]:
    if re.fullmatch(r"\d+,\d{1,3}|\d{1,3}(,\d{3})+(\.\d+)?", typed_in):
        raise Unreadable(f"“{typed_in}” could be one tax key or several. Write one key without any comma.")
    return parsing.read_tax_keys(_whole(typed_in).upper())


def number(typed_in: str) -> str:
    """A permit's number is part of its web address, so hyphens stand for any other punctuation."""
    tidy = "-".join(re.findall(r"[A-Z0-9]+", _whole(typed_in).upper()))
    if not 0 < len(tidy) <= 30:
        raise Unreadable(f"“{typed_in[:40]}” cannot be a number. Use up to 30 letters and digits.")
    return tidy


def zip_code(typed_in: str) -> str:
    if not (found := re.fullmatch(r"(\d{4,5})(?:\.0+)?(?:[- ]?(\d{4}))?", typed_in)):
        return text(12)(typed_in)  # Abroad.
    return "-".join(filter(None, [found[1].zfill(5), found[2]]))  # Spreadsheets drop a leading zero.


def email(typed_in: str) -> str:
    try:
        validate_email(text(254)(typed_in))
    except ValidationError:
        raise Unreadable(f"“{typed_in}” is not one email address, like name@example.com.") from None
    return typed_in.lower()


def one_of(names: Mapping[str, str]) -> Callable[[str], str]:
    """`names` gives each choice's spellings, separated by commas, the usual one first."""
    spellings = {_squeezed(name): key for key, each in names.items() for name in [key, *each.split(",")]}

    def read(typed_in: str) -> str:
        if not (key := spellings.get(_squeezed(typed_in))):
            choices = listed((each.split(",")[0] for each in names.values()), "or")
            raise Unreadable(f"We do not know “{typed_in}”. Write {choices}.")
        return key

    return read


def yes_or_no(typed_in: str) -> bool:
    return _YES_OR_NO(typed_in) == "yes"


def _squeezed(name: str) -> str:
    return plain(name).replace(" ", "")


_YES_OR_NO = one_of({"yes": "yes,y,true,t,x,1", "no": "no,n,false,f,0"})


def _with_point(typed_in: str) -> str:
    """Writes 1,5 and 12.500,00 with a point (no group of thousands is that short), and 1.5e3 in full."""
    if found := re.fullmatch(r"(\$? ?)(\d+|\d{1,3}(?:[. ]\d{3})+),(\d\d?)( ?\$)?", typed_in):
        return f"{re.sub('[. ]', '', found[2])}.{found[3]}"
    if re.fullmatch(r"\d(\.\d+)?e[+-]?\d\d?", typed_in, re.IGNORECASE):
        return f"{Decimal(typed_in).normalize():f}"
    return typed_in


def _whole(typed_in: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", typed_in, re.IGNORECASE):
        raise Unreadable(f"The spreadsheet shortened this to {typed_in}. Format the column as text and type it again.")
    return typed_in


QUANTITIES = (day, cents, acres, square_feet, months, yes_or_no)  # These take a number cell whole, however it shows.
