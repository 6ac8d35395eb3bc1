"""Applies `accounts.rate_limits` to requests."""

from collections.abc import Callable
from functools import wraps
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from accounts import rate_limits
from accounts.rate_limits import Charge, Limit, TooMany
from cases import quotas
from portal.shared.rules import View, user_of


def address_of(request: HttpRequest) -> str:
    """Of X-Forwarded-For, only the last entry is our proxy's word. With no proxy, all of it is the sender's."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_HTTPS_PROXY else ""
    for given in (forwarded.rpartition(",")[2].strip(), request.META.get("REMOTE_ADDR", "")):
        try:
            address = ip_address(given)
        except ValueError:
            continue
        if isinstance(address, IPv6Address):  # One home is given a whole /64.
            return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
        return str(address)
    return ""


def spend(request: HttpRequest, *charges: Charge, amount: int = 1) -> None:
    """Whichever page goes on to show the refusal, it is sent as a 429."""
    try:
        rate_limits.spend(*charges, amount=amount)
    except TooMany as refusal:
        request.too_many = refusal  # type: ignore[attr-defined]
        raise


def spend_for_address(request: HttpRequest, limit: Limit) -> None:
    spend(request, (limit, address_of(request)))


def spend_if_new(request: HttpRequest, limit: Limit, amount: int = 1) -> list[Charge]:
    """New accounts on one network share a limit, so that making more of them gains nothing."""
    charges = [] if quotas.is_known(user_of(request)) else [(limit, address_of(request))]
    spend(request, *charges, amount=amount)
    return charges


def refusal_of(request: HttpRequest) -> TooMany | None:
    return getattr(request, "too_many", None)


def limited(limit: Limit) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def counted(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            spend_for_address(request, limit)
            return view(request, **arguments)

        return counted

    return decorate


class SayWhenToRetry(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if refusal := refusal_of(request):
            response.status_code = 429
            response["Retry-After"] = refusal.seconds
        return response
