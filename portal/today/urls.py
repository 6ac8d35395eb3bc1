from django.urls import include, path

urlpatterns = [
    path("settings/", include("portal.settings.urls")),
]
