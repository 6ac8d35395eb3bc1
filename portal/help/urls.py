from django.urls import path

from portal.help import pages

urlpatterns = [
    path("help/", pages.contents, name="help"),
    path("help/<slug:part>/<slug:name>/", pages.page, name="help_page"),
]
