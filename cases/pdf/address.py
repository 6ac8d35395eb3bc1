"""Fit an address into the window of a #10 envelope."""

import unicodedata
from collections.abc import Sequence

# In points, as .sheet-window and .sheet-points-* have them in letter-print.css.
WINDOW_WIDTH = 3.35 * 72
WINDOW_HEIGHT = 0.92 * 72
LINE_HEIGHT = 1.15
SIZES = (10, 9, 8, 7, 6)


def fit_address(address: Sequence[str]) -> tuple[list[str], int]:
    """Return the lines to print and the largest type size at which they all show."""
    lines = [" ".join(line.split()) for line in address if line.strip()]
    for size in SIZES:
        if _fits(lines, size):
            return lines, size
    # Smaller type could not be read. Cutting the longest line spares the city and ZIP code.
    while not _fits(lines, SIZES[-1]):
        longest = max(lines, key=len)
        if len(longest) < 20:
            break
        lines[lines.index(longest)] = longest[: len(longest) * 9 // 10] + "…"
    return lines, SIZES[-1]


def _fits(lines: Sequence[str], size: int) -> bool:
    return sum(_rows(line, WINDOW_WIDTH / size) for line in lines) * size * LINE_HEIGHT <= WINDOW_HEIGHT


def _rows(line: str, ems: float) -> int:
    rows, used = 1, 0.0
    for word in line.split():
        width = ems_of(word)
        if used and used + width > ems:
            rows, used = rows + 1, 0.0
        used += width
        while used > ems:
            rows, used = rows + 1, used - ems + 1  # A broken word may leave up to an em unused.
        used += _width(" ")
    return rows


def ems_of(text: str) -> float:
    return sum(map(_width, text))


def _width(character: str) -> float:
    """In ems, erring on the wide side of Source Serif."""
    if character in " .,:;'ijl":
        return 0.33
    if character in "MWmw@%&—…" or unicodedata.east_asian_width(character) in "WF":
        return 1.05
    if character >= "\u0900" and unicodedata.category(character) == "Lo":  # The scripts of South Asia and beyond.
        return 0.85
    return 0.78 if character.isupper() else 0.58
