"""The portal's URLs and the benchmark's baseline. No office is ever served with these."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLResolver, path
from django.urls.resolvers import RoutePattern

from config import urls
from portal.shared.rules import signed_in
from reviews.models import Application


def _allowed(*args: Any, **options: Any) -> bool:
    """As for a superuser, which our users cannot be."""
    return True


class Site(admin.AdminSite):
    has_permission = _allowed


class Applications(admin.ModelAdmin):
    list_display = ["id", "kind", "state", "received_on", "decided_on"]
    list_per_page = 100
    ordering = ["pk"]
    has_module_permission = has_view_permission = has_add_permission = _allowed
    has_change_permission = has_delete_permission = _allowed

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response: Any = super().changelist_view(request, extra_context)
        response.using = "stock"
        return response


site = Site()
site.register(Application, Applications)
_admin = path("baseline/", site.urls)
# No other page of the admin gets an access rule, so the rest stay closed.
signed_in(URLResolver(RoutePattern(""), [_admin]).resolve("baseline/reviews/application/").func)

urlpatterns = [*urls.urlpatterns, _admin]
