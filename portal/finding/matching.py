"""Matches what someone typed on any part of a word, however either side is spaced, dotted, cased or accented.

Each term becomes a regular expression that SQLite and PostgreSQL read alike, so there is no index to fall out of date.
"""

import re
import unicodedata
from collections import defaultdict

from django.db.models import Q, QuerySet

from cases.models import CaseParcel, Party
from enforcement.models import Violation
from office.models import ImportedRow
from permits.models import Assurance, Permit
from permits.models.practices import Practice

LONGEST = 200
_MOST_TERMS = 12
_SHORT_FOR = {
    "rd": "road",
    "st": "street",
    "ave": "avenue",
    "dr": "drive",
    "ln": "lane",
    "ct": "court",
    "cir": "circle",
    "trl": "trail",
    "blvd": "boulevard",
    "pl": "place",
    "hwy": "highway",
    "pkwy": "parkway",
    "ter": "terrace",
}
_SAME_AS = _SHORT_FOR | {word: short for short, word in _SHORT_FOR.items()}


def _bare(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text).lower() if letter.isalnum())


def _spellings() -> dict[str, str]:
    """Every Latin letter with an accent, by its bare letter."""
    found: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        found[_bare(letter)] += letter
    return dict(found)


_ACCENTED = _spellings()


def _terms(words: str) -> list[str]:
    """Groups of digits stay together, since "0336 011" is one tax key."""
    terms: list[str] = []
    for term in filter(None, map(_bare, words[:LONGEST].split())):
        if terms and term.isdigit() and terms[-1].isdigit():
            terms[-1] += term
        else:
            terms.append(term)
    return terms[:_MOST_TERMS]


def _pattern(term: str) -> str:
    letters = (f"[{letter}{letter.upper()}{_ACCENTED.get(letter, '')}]" for letter in term)
    spelled = r"[\W_]*".join(letters)
    return rf"{spelled}|(^|\W){_any_case(_SAME_AS[term])}(\W|$)" if term in _SAME_AS else spelled


def _any_case(word: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" for letter in word)


def _any(pattern: str, *fields: str) -> Q:
    return Q(*((f"{field}__regex", pattern) for field in fields), _connector=Q.OR)


def _patterns(words: str) -> list[str]:
    return [_pattern(term) for term in _terms(words)]


def _start(words: str) -> Q:
    """Punctuation alone matches nothing, while an empty box matches all."""
    return Q(pk__in=[]) if re.search(r"\S", words) and not _terms(words) else Q()


def _site(pattern: str, case: str) -> Q:
    """Only what the public register shows."""
    parcels = CaseParcel.objects.filter(parcel__key__regex=pattern).values("case")
    described = _any(pattern, *(f"{case}{field}" for field in ("number", "address", "right_of_way")))
    return described | Q(**{f"{case}pk__in": parcels})


def _people(pattern: str, case: str) -> Q:
    # A homeowner who gives no site address is usually building at home.
    at_home = Q(role=Party.Role.OWNER, case__address="") & _any(pattern, "address")
    named = Party.objects.filter(_any(pattern, "name", "organization") | at_home)
    return _any(pattern, f"{case}title") | Q(**{f"{case}pk__in": named.values("case")})


def _numbered_before() -> QuerySet[ImportedRow]:
    """BMPs that had a number in the office's spreadsheet. SQLite would read a missing one as the word "null"."""
    return ImportedRow.objects.filter(kind="bmps").exclude(values__old_number=None)


def cases_matching(words: str) -> Q:
    """Every term must match something on the case. Former owners and former tax keys count."""
    match = _start(words)
    for pattern in _patterns(words):
        found = _site(pattern, "") | _people(pattern, "")
        for model in (Permit, Practice, Violation):
            found |= Q(pk__in=model.objects.filter(number__regex=pattern).values("case"))
        found |= Q(pk__in=Assurance.objects.filter(reference__regex=pattern).values("case"))
        found |= Q(pk__in=_numbered_before().filter(values__old_number__regex=pattern).values("case"))
        match &= found
    return match


def rows_matching(words: str, *fields: str, case: str = "case__", public: bool = False) -> Q:
    """For permits and other rows of a case: their own fields, or the case's. The public cannot search by name."""
    match = _start(words)
    for pattern in _patterns(words):
        match &= _any(pattern, *fields) | _site(pattern, case) | (Q() if public else _people(pattern, case))
    return match


def parcels_matching(words: str) -> Q:
    key = _bare(words[:LONGEST])
    return _any(_pattern(key), "key") if re.search(r"\d", key) else Q(pk__in=[])
