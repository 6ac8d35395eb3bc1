"""The only files that a render may load. Importing this needs Pango, so do it lazily."""

import re
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote_to_bytes

from django.conf import settings
from weasyprint.urls import URLFetcher, URLFetcherResponse

from cases.pdf import extra_fonts

BASE_URL = "https://static.invalid/"  # Only a name for resolving relative URLs: nothing is ever requested from it.
ASSETS = {
    "letters/letter.css": "text/css",
    "letters/letter-print.css": "text/css",
    "vendor/fonts/public-sans-400.woff2": "font/woff2",
    "vendor/fonts/public-sans-700.woff2": "font/woff2",
    "vendor/fonts/source-serif-400.woff2": "font/woff2",
    "vendor/fonts/source-serif-600.woff2": "font/woff2",
}
_FONTS = Path(__file__).with_name("fonts")
_PICTURE = re.compile(r"data:(image/(?:png|jpeg|svg\+xml))(?:;charset=utf-8)?(;base64)?,")


class AssetFetcher(URLFetcher):
    """Replaces WeasyPrint's fetcher, which would embed any local file and request any URL."""

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> URLFetcherResponse:
        if found := _PICTURE.match(url):  # Whatever an SVG refers to is asked of this fetcher too.
            content = unquote_to_bytes(url[found.end() :])
            return URLFetcherResponse(url, b64decode(content) if found[2] else content, {"Content-Type": found[1]})
        name = url.removeprefix(BASE_URL)
        if name in extra_fonts.FONTS:
            return URLFetcherResponse(url, (_FONTS / name).read_bytes())
        if name not in ASSETS:
            raise ValueError("A letter may load only its own stylesheets, fonts and pictures.")
        if name.endswith(".woff2"):  # Unpacking these would cost each new process a third of a second.
            return URLFetcherResponse(url, (_FONTS / f"{Path(name).stem}.ttf").read_bytes())
        return URLFetcherResponse(url, (settings.STATIC_DIR / name).read_bytes(), {"Content-Type": ASSETS[name]})
