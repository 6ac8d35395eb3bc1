"""A person's API tokens. An administrator also sees, and can revoke, everyone's."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.refusals import Refused
from office.accounts import api_tokens
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.rules import by, signed_in, user_of


class TokenForm(Form):
    name = fields.Text("What will use it?", "Like “County GIS”.", limit=100)


@signed_in
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    """The secret is in this one response and nowhere else: not in a redirect, a message or the session."""
    form = TokenForm(request)
    context: dict[str, Any] = {"form": form}
    if form.is_sent():
        try:
            context["secret"] = api_tokens.make(form.cleaned_data["name"], **by(request))
        except Refused as refusal:
            form.refuse(refusal)
    listed = api_tokens.managed_by(user_of(request)).select_related("user", "revoked_by")
    context["tokens"] = sorted(listed.reverse(), key=lambda token: bool(token.revoked_on))
    return render(request, "api/tokens.html", context)


@signed_in
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(api_tokens.managed_by(user_of(request)), pk=pk)
    intro = "Any program that uses it stops working at once. This cannot be undone."
    page = Page(f"Revoke “{token.name}”?", "Revoke the token", reverse("api_tokens"), intro, "Revoked.", grave=True)
    return act(request, page, Confirm(request), lambda data: api_tokens.revoke(token, **by(request)))
