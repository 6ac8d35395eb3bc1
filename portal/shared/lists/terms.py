"""Reads what was typed or pasted into a search box as the terms that must each be found."""

import re

from cases.models import Office
from cases.models.search_card import STREET_WORDS, bare

LONGEST = 200
_MOST_TERMS = 12
_HOUSE = re.compile(r"(?:^|(?<=[\s,]))(?:[nsew]?\d+[a-z]?\s*)?[nsew]?\d+[a-z]?\s+(?=\d*[a-z])")
_STATE_AND_ZIP = re.compile(r"(?:\s+(?:wi|wis|wisconsin)\.?(?:\s+\d{5}(?:-\d{4})?)?|\s+\d{5}(?:-\d{4})?)(?:\s+usa?)?$")
_INITIALS = re.compile(r"(?<!\S)(\w)\s+(?:and|&)\s+(\w)(?!\S)")
_PHONE = re.compile(r"(?<!\S)(?:\+?1\W*)?\(?(\d{3})\W*(\d{3})\W*(\d{4})(?:\W*(?:x|ext)\W*\d+)?(?!\S)")
_LABEL = re.compile(
    r"\b(?:case|permit|check|receipt|phone|tax key)\s+(?:(?:number|no\.?)\s+)?(?=[#(+]?\s*(?:[a-z]{1,4}[ -]?)?\d)"
)
_NOT_TERMS = {"and", "the"}


def terms_of(words: str) -> list[str]:
    """Groups of digits stay together, since "0336 011" is one tax key."""
    text = _PHONE.sub(r"\1\2\3", _LABEL.sub("", " ".join(words[:LONGEST].lower().split())))
    typed = list(filter(None, map(bare, _INITIALS.sub(r"\1\2", _without_the_town(text)).split())))
    terms: list[str] = []
    for term in [each for each in typed if each not in _NOT_TERMS] or typed:
        if terms and term.isdigit() and terms[-1].isdigit():
            terms[-1] += term
        else:
            terms.append(term)
    return terms[:_MOST_TERMS]


def _without_the_town(text: str) -> str:
    """A site's address is often kept without its town, state and ZIP code, and its mail may go by another town's."""
    if not (house := _HOUSE.search(text)):
        return text
    line, comma, _ = text[house.end() :].partition(",")
    street = _STATE_AND_ZIP.sub("", line).split()
    ends = [place for place, word in enumerate(street) if place and bare(word) in STREET_WORDS]
    if ends and " ".join(street) != line.strip():
        # What is short after it is a highway's letters, or a direction.
        street = street[: ends[-1] + 1] + [word for word in street[ends[-1] + 1 :][:1] if len(word) < 3]
    elif len(street) > 1 and not comma and street[-1] in Office.load().name.lower().split():
        street.pop()
    return text[: house.end()] + " ".join(street)
