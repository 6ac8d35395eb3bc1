from django.urls import path

from portal.audit import findings

urlpatterns = [
    path("findings/<int:pk>/", findings.close, name="close_finding"),
]
