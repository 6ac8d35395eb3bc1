"""Pages and static files go out gzipped, which matters most on a phone."""

import gzip
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware, re_accepts_gzip
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware  # type: ignore[import-untyped]

_TEXT_FILES = (".css", ".js", ".svg")


class CompressedPages(GZipMiddleware):
    """Against BREACH, Django masks the CSRF token afresh on each page and pads the result by a random length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # A download keeps its length, for the progress bar, and is mostly compressed already.
        if response.streaming or not response.get("Content-Type", "").startswith(("text/", "application/json")):
            return response
        return super().process_response(request, response)


class CompressedStaticFiles(WhiteNoiseMiddleware):
    """WhiteNoise sends only .gz files made beforehand. There is no build step, so these are made on first use."""

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response = WhiteNoiseMiddleware.serve(static_file, request)
        if not request.path.endswith(_TEXT_FILES):
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        accepted = re_accepts_gzip.search(request.headers.get("Accept-Encoding", ""))
        if not (accepted and response.status_code == 200 and (file := response.file_to_stream)):
            return response
        with file:
            content = _gzipped(file.name, response["ETag"])
        own = {"Content-Encoding": "gzip", "Content-Length": str(len(content))}
        return HttpResponse(content, headers={**response.headers, **own})


@lru_cache(maxsize=200)
def _gzipped(path: str, version: str) -> bytes:
    return gzip.compress(Path(path).read_bytes())
