from django.urls import path

from portal.api import reference, tokens
from portal.maps import pages
from portal.public import register
from portal.search import case_list, parcels

urlpatterns = [
    path("office/permits/", case_list.all_permits, name="all_permits"),
    path("office/parcels/<int:pk>/", parcels.parcel, name="parcel"),
    path("office/map/", pages.site_map, name="map"),
    path("office/map.geojson", pages.geojson, name="geojson"),
    path("map/picker/", pages.picker, name="pin_picker"),
    path("cases/<slug:number>/pin/", pages.site_pin, name="site_pin"),
    path("practices/<slug:number>/pin/", pages.bmp_pin, name="bmp_pin"),
    path("settings/map/", pages.base_map, name="settings_map"),
    path("register/", register.permits, name="register"),
    path("register/stop-work-orders/", register.orders, name="register_orders"),
    path("api/v1/docs", reference.reference, name="api_docs"),
    path("accounts/api-tokens/", tokens.tokens, name="api_tokens"),
    path("accounts/api-tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_api_token"),
]
