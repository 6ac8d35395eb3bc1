from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from accounts.rate_limits import TooMany
from accounts.refusals import NotAllowed, Refused, TryLater
from cases.pdf.render import PdfUnavailable
from portal.shared import unsent_forms
from portal.shared.actions import already_led_to
from portal.shared.rules import PUBLIC, View, user_of

Handler = Callable[[HttpRequest], HttpResponse]

# Bootstrap draws its check marks and arrows with data: images.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "manifest-src 'self'"
)

_BEFORE_TWO_FACTOR = {"two_factor_set_up", "account_logout", "health", "help", "help_page", "demo", "demo_as"}


def security_headers(handle: Handler) -> Handler:
    def with_headers(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return with_headers


def without_nuls(handle: Handler) -> Handler:
    """PostgreSQL refuses a NUL, even in a search. Forms remove their own; this does the same for the address."""

    def cleaned(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path:
            raise Http404
        if "%00" in (query := request.META.get("QUERY_STRING", "")):
            request.GET = QueryDict(query.replace("%00", "%20"))
        return handle(request)

    return cleaned


class ClosedByDefault(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: View, args: Any, kwargs: Any) -> HttpResponse | None:
        rule = getattr(view, "rule", None)
        if rule is None:
            raise PermissionDenied("This page has no access rule.")
        if request.user.is_authenticated and user_of(request).owes_two_factor:
            return _lead_to_two_factor(request)
        if rule == PUBLIC or request.user.is_authenticated:
            # Before the view, which may no longer find what the first click used up or removed.
            led_to = not unsent_forms.is_background(request) and already_led_to(request)
            return redirect(led_to) if led_to else None
        if unsent_forms.is_background(request):
            return JsonResponse({"error": "You have been signed out. Sign in again in a new tab."}, status=401)
        if request.method == "POST":
            unsent_forms.keep(request)
        return redirect_to_login(request.get_full_path())

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Explains a refusal that no form was there to show."""
        if not isinstance(error, Refused | PdfUnavailable):
            return None
        if isinstance(error, TooMany):
            return _come_back_later(request, error)
        out_of_order = isinstance(error, TryLater | PdfUnavailable)
        status = 503 if out_of_order else 403 if isinstance(error, NotAllowed) else 409
        if unsent_forms.is_background(request):
            return JsonResponse({"error": str(error)}, status=status)
        return render(
            request, "shared/problem.html", {"title": "That cannot be done now", "text": error}, status=status
        )


def _lead_to_two_factor(request: HttpRequest) -> HttpResponse | None:
    assert request.resolver_match
    if request.resolver_match.view_name in _BEFORE_TWO_FACTOR:
        return None
    text = "The office now requires two-factor sign-in of staff. Open the portal in a new tab to set it up."
    if request.resolver_match.namespace == "api":
        return JsonResponse({"detail": text}, status=403)
    if unsent_forms.is_background(request):
        return JsonResponse({"error": text}, status=403)
    if request.method == "POST":
        unsent_forms.keep(request)
    return redirect_to_login(request.get_full_path(), reverse("two_factor_set_up"))


def _come_back_later(request: HttpRequest, refusal: TooMany) -> HttpResponse:
    if unsent_forms.is_background(request):
        return JsonResponse({"error": refusal.message}, status=429)
    if request.method == "POST":
        unsent_forms.keep(request)
    return render(request, "429.html", {"text": refusal.message}, status=429)
