"""Error pages that say what happened and what to do."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from portal import rescue


def problem(request: HttpRequest, status: int, title: str, text: object) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "text": text}, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again in another tab makes this tab's form stale. Its text is handed back, never acted on."""
    if rescue.is_background(request):
        return JsonResponse({"error": "This page is out of date."}, status=403)
    own_origin = f"{request.scheme}://{request.get_host()}"
    if request.headers.get("Origin") == own_origin and settings.CSRF_COOKIE_NAME in request.COOKIES:
        rescue.keep(request)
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
    text = "Go back: what you typed should still be there. Try again in a minute, and tell the office if it goes on."
    return _bare(500, "Something went wrong on our side", text)


def _bare(status: int, title: str, text: str) -> HttpResponse:
    """Needs neither the database nor a session."""
    return HttpResponse(render_to_string("problem.html", {"title": title, "text": text}), status=status)
