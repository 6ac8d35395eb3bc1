"""One question of an application: how it is asked, and how its answer reads."""

from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import TypeAdapter

from cases.formatting import area, dollars, long_date
from cases.law import law
from ordinance.law import figure_text
from reviews.answers import Answers, Person

Words = str | Callable[[], str]  # A function, where they depend on the town's law.
Box = Literal[
    "text", "long_text", "area", "number", "money", "day", "check", "one_of", "any_of", "person", "tax_keys", "pin"
]
_TYPES: dict[Box, type] = {"area": Decimal, "number": Decimal, "day": date, "person": Person}


class Question:
    def __init__(
        self,
        name: str,  # Its answer is stored under this.
        box: Box,
        label: Words,
        hint: Words = "",
        *,
        row: Words = "",  # Its label in summaries, letters and lists of changes.
        required: bool = False,
        choices: Callable[[], Mapping[Any, str]] | None = None,
        under: str = "",  # The heading that it shares with its neighbors,
        fold: str = "",  # or the fold.
        place: int = 0,  # Moves it up or down the page, but not the summary.
        **options: Any,  # For the form's field, such as `rows`.
    ) -> None:
        self.name, self.box, self.label, self.hint, self.row, self.required = name, box, label, hint, row, required
        self.choices, self.under, self.fold, self.place, self.options = choices, under, fold, place, options

    def answer(self, answers: Answers) -> Any:
        value = getattr(answers, self.name, None)
        is_json = self.name not in Answers.model_fields and self.box in _TYPES and value is not None
        return TypeAdapter(_TYPES[self.box]).validate_python(value) if is_json else value

    def in_words(self, answers: Answers) -> str:
        value = self.answer(answers)
        if self.choices:
            titles, chosen = self.choices(), value if isinstance(value, list) else [value]
            return "\n".join(titles[key].partition("\n")[0] for key in chosen if key in titles)
        match self.box:
            case "check":
                return "Yes" if value else "No"
            case _ if not value:
                return ""
            case "area":
                return area(value)
            case "number":
                return f"{figure_text(value)} {self.options.get('suffix', '').replace('feet', 'ft')}".strip()
            case "money":
                return dollars(value)
            case "day":
                return long_date(value)
        return ", ".join(value) if self.box == "tax_keys" else str(value)


def said(words: Words) -> str:
    return words() if callable(words) else words


def from_list(name: str) -> Callable[[], dict[str, str]]:
    """Choices from one of the ordinance's lists."""
    return lambda: {key: f"{entry.title}\n{entry.text}".strip() for key, entry in law().lists[name].items()}
