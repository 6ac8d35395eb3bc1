"""Turn a letter into HTML, and HTML into a tagged PDF."""

import atexit
import threading
import time
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from cases.pdf import extra_fonts
from cases.pdf.address import fit_address

# Pango's font map is shared between renders and is not safe to use from two threads.
_one_at_a_time = threading.Lock()


class PdfUnavailable(Exception):
    """This computer lacks the system libraries that PDFs are made with."""


class Rendered(NamedTuple):
    content: bytes
    pages: int


def letter_html(letter: dict[str, Any]) -> str:
    addressee, points = fit_address(letter.get("addressee") or [])
    context = {"letter": {**letter, "addressee": addressee}, "address_points": points}
    return render_to_string("letters/letter.html", context)


def render_pdf(html: str, *, tagged: bool = True) -> bytes:
    return render(html, tagged=tagged).content


def render(html: str, *, tagged: bool = True) -> Rendered:
    """Lay out a document with the letter stylesheets, as PDF/UA-1. Only what nobody reads may go untagged."""
    with _one_at_a_time:
        weasyprint = _weasyprint()
        from cases.pdf.assets import BASE_URL, AssetFetcher

        fonts, stylesheets = _styles(extra_fonts.fonts_for(html), hour=int(time.time() // 3600))
        source = weasyprint.HTML(string=html, base_url=BASE_URL, url_fetcher=AssetFetcher())
        variant, finisher = ("pdf/ua-1", _print_at_actual_size) if tagged else (None, None)
        document = source.render(stylesheets=stylesheets, font_config=fonts, pdf_variant=variant)
        return Rendered(document.write_pdf(pdf_variant=variant, finisher=finisher), len(document.pages))


def _weasyprint() -> ModuleType:
    # Imported late: it takes over a second, and the rest of the portal works without Pango.
    try:
        import weasyprint
    except OSError as error:
        raise PdfUnavailable(
            "PDFs cannot be made because Pango, a text library, is not installed on the computer that runs Stormdesk. "
            "Ask whoever looks after that computer to install it and restart Stormdesk. On Debian or Ubuntu: "
            "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0. On a Mac: brew install pango. "
            "On Windows, restart Stormdesk while the computer is online, and it downloads Pango itself."
        ) from error
    return weasyprint


@lru_cache(maxsize=4)
def _styles(other_fonts: tuple[str, ...], *, hour: int) -> tuple[Any, list[Any]]:
    """Cached by the hour, because WeasyPrint unpacks fonts into a temporary folder that the system may clear."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration

    from cases.pdf.assets import BASE_URL, AssetFetcher

    fonts = FontConfiguration()
    # Pango falls back on these unasked. WeasyPrint would mix up the letters of two that had one family name.
    for name in other_fonts:
        face = f'@font-face {{ font-family: "{name}"; src: url("{BASE_URL}{name}"); }}'
        CSS(string=face, font_config=fonts, url_fetcher=AssetFetcher())
    names = ("letters/letter.css", "letters/letter-print.css")
    return fonts, [CSS(url=BASE_URL + name, font_config=fonts, url_fetcher=AssetFetcher()) for name in names]


# Left until the interpreter shuts down, WeasyPrint's own cleanup of the fonts ends in a traceback.
atexit.register(_styles.cache_clear)


def _print_at_actual_size(document: Any, pdf: Any) -> None:
    # "Fit to page" would move the address in the envelope's window.
    pdf.catalog["ViewerPreferences"]["PrintScaling"] = "/None"
