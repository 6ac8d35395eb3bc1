"""Matches what someone typed on any part of a word, however either side is spaced, dotted, cased or accented."""

import re
from collections import defaultdict

from django.db.models import F, Q, Value
from django.db.models.functions import Sign, StrIndex
from django.db.models.lookups import Exact

from cases.models import IndexCard
from cases.models.index import bare

LONGEST = 200
_MOST_TERMS = 12
_FEW = 2000  # Up to this many cases are found first and then looked up. More are met sooner by walking the list.


def _spellings() -> dict[str, str]:
    """Every Latin letter with an accent, by its bare letter."""
    found: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        found[bare(letter)] += letter
    return dict(found)


_ACCENTED = _spellings()


def _terms(words: str) -> list[str]:
    """Groups of digits stay together, since "0336 011" is one tax key."""
    terms: list[str] = []
    for term in filter(None, map(bare, words[:LONGEST].split())):
        if terms and term.isdigit() and terms[-1].isdigit():
            terms[-1] += term
        else:
            terms.append(term)
    return terms[:_MOST_TERMS]


def _in_fields(term: str, *fields: str) -> Q:
    """By a regular expression that SQLite and PostgreSQL read alike. It is slow, so narrow the rows first."""
    pattern = r"[\W_]*".join(f"[{letter}{letter.upper()}{_ACCENTED.get(letter, '')}]" for letter in term)
    return Q(*((f"{field}__regex", pattern) for field in fields), _connector=Q.OR)


def _on_card(term: str, card: str, *, before: str = "") -> Q:
    """`before` names the place on the card by which it must have appeared."""
    anywhere = Q(**{f"{card}words__contains": term})  # The quicker test, so it comes first.
    if not before:
        return anywhere
    # Not "<=", which PostgreSQL guesses to hold for a third of the cards, when it holds for nearly all.
    return anywhere & ~Q(Exact(Sign(StrIndex(f"{card}words", Value(term)) - F(card + before)), 1))


def cases_matching(words: str, case: str = "", *, before: str = "numbers_end") -> Q:
    """Every term must match something on the case. Punctuation alone matches nothing, and an empty box all."""
    if not (terms := _terms(words)):
        return Q(pk__in=[]) if words.strip() else Q()
    cards = IndexCard.objects.filter(*(_on_card(term, "", before=before) for term in terms))
    if len(found := list(cards.values_list("case", flat=True)[: _FEW + 1])) <= _FEW:
        return Q(**{f"{case}pk__in": found})
    return Q(*(_on_card(term, f"{case}card__", before=before) for term in terms))


def rows_matching(words: str, *fields: str, case: str = "case__", public: bool = False) -> Q:
    """For permits and other rows of a case: the case's site and people, or their own fields that are on its card.

    The public cannot search by name.
    """
    match, before = cases_matching(words, case, before=""), "site_end" if public else "people_end"
    for term in _terms(words):
        match &= _on_card(term, f"{case}card__", before=before) | _in_fields(term, *fields)
    return match


def parcels_matching(words: str) -> Q:
    key = bare(words[:LONGEST])
    return _in_fields(key, "key") if re.search(r"\d", key) else Q(pk__in=[])
