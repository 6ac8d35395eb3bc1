"""Set text in Helvetica, which every PDF viewer has. Stamps and drawings use it, so they need no Pango."""

import unicodedata

from pikepdf import Dictionary, Name

# In thousandths of an em, from the space to the tilde.
_REGULAR_WIDTHS = (
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556,
    833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500,
    556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500,
    334, 260, 334, 584,
)  # fmt: skip
_BOLD_WIDTHS = (
    278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833,
    722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611,
    556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389,
    280, 389, 584,
)  # fmt: skip
_STROKED = str.maketrans("ŁłĐđ", "LlDd")  # Unicode does not split these into a letter and an accent.


def fonts() -> Dictionary:
    """The font resources that `show` refers to."""
    return Dictionary(Regular=_font("/Helvetica"), Bold=_font("/Helvetica-Bold"))


def can_set(text: str) -> bool:
    """Exactly, with no accent lost."""
    return all(letter.encode("cp1252", "ignore") for letter in unicodedata.normalize("NFC", text))


def show(text: str, x: float, y: float, size: float, *, bold: bool = False) -> str:
    """The operators that draw one line. Hexadecimal, so that no text can be read as an operator."""
    encoded = _printable(text).encode("cp1252", "replace").hex()
    return f"BT /{'Bold' if bold else 'Regular'} {size:.2f} Tf {x:.2f} {y:.2f} Td <{encoded}> Tj ET"


def width(text: str, size: float, *, bold: bool = False) -> float:
    widths = _BOLD_WIDTHS if bold else _REGULAR_WIDTHS
    codes = (ord(_unaccented(character)) for character in _printable(text))
    return sum(widths[code - 32] if 32 <= code < 127 else 1000 for code in codes) * size / 1000


def _printable(text: str) -> str:
    """Helvetica has Western European letters only. Others lose their accents."""
    text = unicodedata.normalize("NFC", " ".join(text.split())).translate(_STROKED)
    return "".join(letter if letter.encode("cp1252", "ignore") else _unaccented(letter) for letter in text)


def _unaccented(character: str) -> str:
    return unicodedata.normalize("NFD", character)[0]


def _font(name: str) -> Dictionary:
    return Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(name), Encoding=Name.WinAnsiEncoding)
