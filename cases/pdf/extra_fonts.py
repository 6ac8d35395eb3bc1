"""Which of the fonts in `fonts/` a text needs. They are loaded only then, so other letters pay nothing for them."""

import re

_NOTO_SANS = {
    "Arabic": "\u0600-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb50-\ufdff\ufe70-\ufefc",
    "Armenian": "\u0530-\u058f",
    "Bengali": "\u0980-\u09ff",
    "CanadianAboriginal": "\u1400-\u167f\u18b0-\u18ff",
    "Cherokee": "\u13a0-\u13ff\uab70-\uabbf",
    "Devanagari": "\u0900-\u097f",
    "Ethiopic": "\u1200-\u139f\u2d80-\u2ddf",
    "Georgian": "\u10a0-\u10ff\u1c90-\u1cbf",
    "Gujarati": "\u0a80-\u0aff",
    "Gurmukhi": "\u0a00-\u0a7f",
    "Hebrew": "\u0590-\u05ff\ufb1d-\ufb4f",
    "Kannada": "\u0c80-\u0cff",
    "Khmer": "\u1780-\u17ff",
    "Lao": "\u0e80-\u0eff",
    "Malayalam": "\u0d00-\u0d7f",
    "Myanmar": "\u1000-\u109f",
    "Oriya": "\u0b00-\u0b7f",
    "PahawhHmong": "\U00016b00-\U00016b8f",
    "Sinhala": "\u0d80-\u0dff",
    "Tamil": "\u0b80-\u0bff",
    "Telugu": "\u0c00-\u0c7f",
    "Thai": "\u0e00-\u0e7f",
}
FONTS = {
    **{f"NotoSans{script}-Regular.ttf": letters for script, letters in _NOTO_SANS.items()},
    "NotoSerifTibetan-Regular.ttf": "\u0f00-\u0fff",
    # The Latin, Greek and Cyrillic letters that Source Serif has only some of.
    "NotoSerif-Regular.ttf": "\u0100-\u052f\u1e00-\u1fff",
    # Chinese, Japanese and Korean.
    "wqy-microhei.ttc": "\u3000-\u31ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff00-\uffef",
}
_BEYOND_WESTERN = re.compile("[^\x00-\xff]")
_PATTERNS = {name: re.compile(f"[{letters}]") for name, letters in FONTS.items()}


def fonts_for(text: str) -> tuple[str, ...]:
    letters = "".join(set(_BEYOND_WESTERN.findall(text)))
    return tuple(name for name, pattern in _PATTERNS.items() if pattern.search(letters))
