from django.urls import path

from portal.shared import uploads

urlpatterns = [
    path("uploads/", uploads.upload, name="upload"),
]
