"""How the cells of a table in a letter are set."""

from django import template

register = template.Library()

_LONGEST_WORD = 18


def _is_amount(cell: str) -> bool:
    return "$" in cell[:2] and len(cell) <= _LONGEST_WORD and " " not in cell


@register.filter
def cell_class(cell: str) -> str:
    """Dollar amounts go right, and only a cell with a very long word may break mid-word."""
    if _is_amount(cell):
        return "sheet-amount"
    if len(cell) <= 12:
        return "sheet-whole"
    return "sheet-breakable" if any(len(word) > _LONGEST_WORD for word in cell.split()) else ""


@register.filter
def has_amounts(rows: list[list[str]], column: int) -> bool:
    return any(_is_amount(cell) for row in rows for cell in row[column : column + 1])
