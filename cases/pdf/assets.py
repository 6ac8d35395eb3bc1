"""The only files that a render may load. Importing this needs Pango, so do it lazily."""

from collections.abc import Mapping

from django.conf import settings
from weasyprint.urls import URLFetcher, URLFetcherResponse

BASE_URL = "https://static.invalid/"  # Only a name for resolving relative URLs: nothing is ever requested from it.
ASSETS = {
    "css/letter.css": "text/css",
    "css/letter-print.css": "text/css",
    "vendor/fonts/source-serif-400.woff2": "font/woff2",
    "vendor/fonts/source-serif-600.woff2": "font/woff2",
}


class AssetFetcher(URLFetcher):
    """Replaces WeasyPrint's fetcher, which would embed any local file and request any URL."""

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> URLFetcherResponse:
        name = url.removeprefix(BASE_URL)
        if name not in ASSETS:
            raise ValueError("A letter may load only its own stylesheets and fonts.")
        return URLFetcherResponse(url, (settings.STATIC_DIR / name).read_bytes(), {"Content-Type": ASSETS[name]})
