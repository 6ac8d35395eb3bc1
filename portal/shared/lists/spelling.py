"""What a caller may have meant, when nothing matches as it was typed."""

from difflib import get_close_matches

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases.models import Case, IndexCard

_LIKENESS = 0.75  # One wrong letter in four, or two in eight.
_MOST_NAMES, _MOST_SPELLINGS = 4, 5


def near_spellings(terms: list[str], cases: QuerySet[Case]) -> dict[str, list[str]]:
    """From the names on these cases alone. A phone number may have been kept without its area code."""
    near = {term: [term[3:]] for term in terms if term.isdigit() and len(term) == 10}
    names = [term for term in terms if term.isalpha() and len(term) > 3][:_MOST_NAMES]
    if names:
        edges = {edge for name in names for edge in _edges(name)}
        alike = Q(*(Q(names__contains=edge) for edge in sorted(edges)), _connector=Q.OR)
        cards = IndexCard.objects.filter(alike, Exists(cases.filter(pk=OuterRef("case"))))
        known = set("".join(cards.values_list("names", flat=True)).split())
        for name in names:
            others = [each for each in known - {name} if any(edge in f" {each} " for edge in _edges(name))]
            near[name] = get_close_matches(name, others, _MOST_SPELLINGS, _LIKENESS)
    return {term: others for term, others in near.items() if others}


def _edges(name: str) -> tuple[str, ...]:
    """One slip leaves a name's start or its end as it was, or swaps its second and third letters."""
    return f" {name[:2]}", f" {name[0]}{name[2]}{name[1]}", f"{name[-3:]} "
