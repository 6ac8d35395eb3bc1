from django.urls import URLPattern, path

from portal.api import design, records, reference, shoreland, tokens
from portal.api.calculators import api
from portal.shared.rules import public

for _part in (design, shoreland, records):
    api.add_router("", _part.router)
_api_urls = api.urls
for _route in _api_urls[0]:
    assert isinstance(_route, URLPattern)
    public(_route.callback)

urlpatterns = [
    path("api/v1/", _api_urls),
    path("api/v1/docs", reference.reference, name="api_docs"),
    path("accounts/api-tokens/", tokens.tokens, name="api_tokens"),
    path("accounts/api-tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_api_token"),
]
