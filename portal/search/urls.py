from django.urls import path

from portal.finding import api_docs, maps, parcels, register, tokens
from portal.staff import case_list

urlpatterns = [
    path("office/permits/", case_list.all_permits, name="all_permits"),
    path("office/parcels/<int:pk>/", parcels.parcel, name="parcel"),
    path("office/map/", maps.site_map, name="map"),
    path("office/map.geojson", maps.geojson, name="geojson"),
    path("map/picker/", maps.picker, name="pin_picker"),
    path("cases/<slug:number>/pin/", maps.site_pin, name="site_pin"),
    path("practices/<slug:number>/pin/", maps.bmp_pin, name="bmp_pin"),
    path("settings/map/", maps.base_map, name="settings_map"),
    path("register/", register.permits, name="register"),
    path("register/stop-work-orders/", register.orders, name="register_orders"),
    path("api/v1/docs", api_docs.reference, name="api_docs"),
    path("accounts/api-tokens/", tokens.tokens, name="api_tokens"),
    path("accounts/api-tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_api_token"),
]
