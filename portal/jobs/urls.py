from django.urls import path

from portal.jobs import pages

urlpatterns = [
    path("jobs/<uuid:pk>/", pages.progress, name="job"),
    path("jobs/<uuid:pk>/file/", pages.file, name="job_file"),
]
