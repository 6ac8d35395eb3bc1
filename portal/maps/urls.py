from django.urls import path

from portal.maps import pages

urlpatterns = [
    path("office/map/", pages.site_map, name="map"),
    path("office/map.geojson", pages.geojson, name="geojson"),
    path("map/picker/", pages.picker, name="pin_picker"),
    path("cases/<slug:number>/pin/", pages.site_pin, name="site_pin"),
    path("practices/<slug:number>/pin/", pages.bmp_pin, name="bmp_pin"),
    path("settings/map/", pages.base_map, name="settings_map"),
]
