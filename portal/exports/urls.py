from django.urls import path

from portal.exports import pages

urlpatterns = [
    path("office/export/", pages.everything, name="export"),
]
