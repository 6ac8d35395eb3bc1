"""What a caller may have meant, when nothing matches as it was typed."""

from difflib import get_close_matches

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases import text_index
from cases.models import Case, IndexCard

_LIKENESS = 0.75  # One wrong letter in four, or two in eight.
_MOST_NAMES, _MOST_SPELLINGS = 4, 5


def near_spellings(terms: list[str], cases: QuerySet[Case]) -> dict[str, list[str]]:
    """From the names on these cases alone. A phone number may have been kept without its area code."""
    near = {term: [term[3:]] for term in terms if term.isdigit() and len(term) == 10}
    for name in [term for term in terms if term.isalpha() and len(term) > 3][:_MOST_NAMES]:
        near[name] = _closest(name, _halves(name), cases) or _closest(name, _edges(name), cases)
    return {term: others for term, others in near.items() if others}


def _closest(name: str, pieces: tuple[str, ...], cases: QuerySet[Case]) -> list[str]:
    """Among the names that have one of these pieces."""
    alike = Q(*(Q(names__contains=piece) for piece in pieces), _connector=Q.OR)
    cards = IndexCard.objects.filter(text_index.may_hold([pieces]), alike, Exists(cases.filter(pk=OuterRef("case"))))
    known = set("".join(cards.values_list("names", flat=True)).split()) - {name}
    others = [each for each in known if any(piece in f" {each} " for piece in pieces)]
    return get_close_matches(name, others, _MOST_SPELLINGS, _LIKENESS)


def _halves(name: str) -> tuple[str, ...]:
    """One slip leaves half of a name as it was, unless it swaps the two letters in the middle."""
    start, end = name[: len(name) // 2], name[len(name) // 2 :]
    return f" {start}", f"{end} ", f" {start[:-1]}{end[0]}{start[-1]}"


def _edges(name: str) -> tuple[str, ...]:
    """A name with a slip in each half mostly still starts or ends as it should. Many more names have these."""
    return f" {name[:2]}", f" {name[0]}{name[2]}{name[1]}", f"{name[-3:]} "
