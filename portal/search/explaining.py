"""What the office's search says besides its rows: why each was found, and that a number is a draft's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from cases.models import Case, Invitation, Party
from cases.models.search_card import WHOLE, Part, labeled_lines, words_of
from reviews.models import Application

_CASE_NUMBER = re.compile(r"(?<![\w-])(?:sw\W*)?(20\d\d)\W*(\d{1,6})\b", re.IGNORECASE)


def reasons(shown: Mapping[int, Sequence[str]], spellings: Sequence[Sequence[str]]) -> dict[int, list[str]]:
    """For the terms that are not in what a case's row shows. Each term comes as all its spellings."""
    hidden = {
        case: [term for term in spellings if not any(_holds(Part.SITE, text, term) for text in texts)]
        for case, texts in shown.items()
    }
    lines, found = defaultdict(list), defaultdict(list)
    if unexplained := [case for case, terms in hidden.items() if terms]:
        for case, line, text in labeled_lines(unexplained):
            lines[case].append((line, text))
    for case, theirs in lines.items():
        left = hidden[case]
        # The line that accounts for the most comes first.
        for line, text in sorted(theirs, key=lambda each: -sum(_holds(each[0].part, each[1], term) for term in left)):
            if len(rest := [term for term in left if not _holds(line.part, text, term)]) < len(left):
                found[case].append(f"{line.label}: {_as_typed(text)}")
                left = rest
    return dict(found)


def _holds(part: Part, text: str, spellings: Sequence[str]) -> bool:
    words = words_of(part, text)
    return any(term in words if part in WHOLE else term in " ".join(words) for term in spellings)


def _as_typed(text: str) -> str:
    """A BMP's tax keys come as JSON."""
    return text[1:-1].replace('"', "") if text.startswith('["') else ", ".join(text.splitlines())


def about_a_draft(words: str) -> str:
    """Only its number finds it, since the applicant can read that out. All else is theirs until they file."""
    if not (typed := _CASE_NUMBER.search(words)):
        return ""
    case = Case.objects.filter(number=f"SW-{typed[1]}-{int(typed[2]):04}").first()
    if not case or case.opened_on:
        return ""
    if not case.applications.filter(state=Application.State.DRAFT).exists():
        why = "the draft was discarded"
    elif Invitation.objects.filter(party__case=case, party__role=Party.Role.OWNER).exists():
        why = "waiting for the owner to sign"
    else:
        why = "it has not been signed and sent yet"
    return f"{case.number} is not filed: {why}."
