"""Error pages that say what happened and what to do."""

import errno
import sqlite3
import sys

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import escape_leading_slashes

from cases import disk_space
from portal.shared import unsent_forms
from portal.shared.middleware import POLICY

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_DISK_FULL = "53100"  # PostgreSQL's code.
_UNAVAILABLE = "The portal is unavailable for now"


def problem(request: HttpRequest, status: int, title: str, text: object) -> HttpResponse:
    return render(request, "shared/problem.html", {"title": title, "text": text}, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again in another tab makes this tab's form stale. Its text is handed back, never acted on."""
    if unsent_forms.is_background(request):
        return JsonResponse({"error": "This page is out of date."}, status=403)
    own_origin = f"{request.scheme}://{request.get_host()}"
    if request.headers.get("Origin") == own_origin and settings.CSRF_COOKIE_NAME in request.COOKIES:
        unsent_forms.keep(request)
        messages.info(request, "That page was out of date. Please send it again.")
        return redirect(request.get_full_path())
    return problem(request, 403, "That form could not be accepted", "Allow cookies for this site, go back and reload.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    limits: dict[type[Exception], str] = {
        RequestDataTooBig: f"A form can hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} characters of text.",
        TooManyFieldsSent: f"A form can hold {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} answers.",
        TooManyFilesSent: f"You can attach {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files at a time.",
    }
    return _bare(400, "That request could not be read", f"{limits.get(type(exception), '')} Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "You cannot open this page", exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "The address may be mistyped, or this account may not have access. A case's landowner can invite you."
    return problem(request, 404, "Page not found", text)


def server_error(request: HttpRequest) -> HttpResponse:
    """Needs neither the database nor a session, since they may be what failed."""
    if outage := _outage(sys.exception()):
        status, title, text = 503, _UNAVAILABLE, outage
    else:
        status, title, text = 500, "Something went wrong on our side", "The portal could not finish that."
    headers = {"Retry-After": "60"} if status == 503 else {}
    if unsent_forms.is_background(request) or request.path.startswith("/api/v1/"):
        key = "error" if unsent_forms.is_background(request) else "detail"
        return JsonResponse({key: f"{text} Try again in a minute."}, status=status, headers=headers)
    context = {"title": title, "text": text, "address": escape_leading_slashes(request.get_full_path())}
    return HttpResponse(
        render_to_string("shared/outage.html", context | _unsent(request)), status=status, headers=headers
    )


def _outage(error: BaseException | None) -> str:
    if isinstance(error, OperationalError | InterfaceError):
        code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF  # The rest of it is detail.
        full = code == sqlite3.SQLITE_FULL or getattr(error.__cause__, "sqlstate", "") == _DISK_FULL
        # SQLite reports some writes to a full disk only as errors of input and output.
        if full or (code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and disk_space.tightest().is_full):
            return "The office's disk is full, so nothing can be saved."
        return f"The office's database {'is busy' if code == sqlite3.SQLITE_BUSY else 'cannot be reached'}."
    return "The office's disk is full or read-only." if isinstance(error, OSError) and error.errno in _NO_ROOM else ""


def not_received(*, in_background: bool) -> HttpResponse:
    """The server's own answer, when it had nowhere to put a request."""
    text = "The office's disk is full or read-only, so that was not saved. Please tell the office."
    page = _bare(503, _UNAVAILABLE, f"{text} Your browser's Back button should show what you typed.")
    response = JsonResponse({"error": text}, status=503) if in_background else page
    response["Content-Security-Policy"], response["Retry-After"] = POLICY, "60"
    return response


def _unsent(request: HttpRequest) -> dict[str, object]:
    """The form as it came, with its own tokens: sent again, it is checked again and acts only once."""
    try:
        posted, files = request.POST, request.FILES
    except Exception:  # Reading it may be the very thing that failed.
        return {}
    if "csrfmiddlewaretoken" not in posted or any("password" in name for name in posted):
        return {}
    return {
        "carried": [(name, value) for name, values in posted.lists() for value in values],
        "files": [(field, [file.name for file in picked]) for field, picked in files.lists()],
    }


def _bare(status: int, title: str, text: str) -> HttpResponse:
    """Needs neither the database nor a session."""
    return HttpResponse(render_to_string("shared/problem.html", {"title": title, "text": text}), status=status)
