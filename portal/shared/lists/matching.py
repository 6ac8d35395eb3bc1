"""Matches what someone typed on any part of a word, however either side is spaced, dotted, cased or accented."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from django.db.models import F, Q, Value
from django.db.models.functions import Sign, StrIndex
from django.db.models.lookups import Exact

from cases import text_index
from cases.models import IndexCard
from cases.models.search_card import bare
from portal.shared.lists.paging import FEW
from portal.shared.lists.terms import LONGEST, terms_of


def _spellings() -> dict[str, str]:
    """Every Latin letter with an accent, by its bare letter."""
    found: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        found[bare(letter)] += letter
    return dict(found)


_ACCENTED = _spellings()


def _in_fields(term: str, *fields: str) -> Q:
    """By a regular expression that SQLite and PostgreSQL read alike. It is slow, so narrow the rows first."""
    pattern = r"[\W_]*".join(f"[{letter}{letter.upper()}{_ACCENTED.get(letter, '')}]" for letter in term)
    return Q(*((f"{field}__regex", pattern) for field in fields), _connector=Q.OR)


def _on_card(term: str, card: str, *, before: str = "") -> Q:
    """`before` names the place on the card by which it must have appeared."""
    anywhere = Q(**{f"{card}words__contains": term})  # The quicker test, so it comes first.
    return anywhere & _by(term, card, before) if before else anywhere


def _by(term: str, card: str, end: str) -> Q:
    # Not "<=", which PostgreSQL guesses to hold for a third of the cards, when it holds for nearly all.
    return ~Q(Exact(Sign(StrIndex(f"{card}words", Value(term)) - F(card + end)), 1))


def _for_the_office(term: str, card: str) -> Q:
    """Phone numbers, emails and payments too, which match only whole."""
    return _on_card(term, card) & (_by(term, card, "details_end") | Q(**{f"{card}words__contains": f" {term} "}))


def _cases(spellings: Sequence[Sequence[str]], holds: Callable[[str, str], Q], case: str = "") -> Q:
    """Those whose card `holds` one spelling of each term."""

    def on_card(card: str) -> Q:
        return Q(*(Q(*(holds(each, card) for each in term), _connector=Q.OR) for term in spellings))

    cards = IndexCard.objects.filter(text_index.may_hold(spellings), on_card(""))
    if len(found := list(cards.values_list("case", flat=True)[: FEW + 1])) <= FEW:
        return Q(**{f"{case}pk__in": found})
    return on_card(f"{case}card__")


def _no_terms(words: str) -> Q:
    """Punctuation alone matches nothing, and an empty box all."""
    return Q(pk__in=[]) if words.strip() else Q()


def cases_matching(words: str, case: str = "", *, before: str = "numbers_end") -> Q:
    """Every term must match the case's site, people or numbers. It is for readers who may be parties to the case."""
    if not (terms := terms_of(words)):
        return _no_terms(words)
    return _cases([[term] for term in terms], partial(_on_card, before=before), case)


def office_cases_matching(words: str, near: Mapping[str, Sequence[str]] | None = None) -> Q:
    """Every term must match something on the card, or one of the spellings that are `near` it must."""
    if not (terms := terms_of(words)):
        return _no_terms(words)
    return _cases([[term, *(near or {}).get(term, ())] for term in terms], _for_the_office)


def rows_matching(words: str, *fields: str, case: str = "case__", public: bool = False) -> Q:
    """For permits and other rows of a case: the case's site and people, or their own fields that are on its card.

    The public cannot search by name.
    """
    match, before = cases_matching(words, case, before=""), "site_end" if public else "people_end"
    for term in terms_of(words):
        match &= _on_card(term, f"{case}card__", before=before) | _in_fields(term, *fields)
    return match


def parcels_matching(words: str) -> Q:
    key = bare(words[:LONGEST])
    return _in_fields(key, "key") if re.search(r"\d", key) else Q(pk__in=[])
