from django.conf import settings
from django.db import models
from django.urls import reverse

from cases.models.case import Case
from cases.models.events import Audience


class Document(models.Model):
    """A stored file. With no case yet, it is an upload that only its sender can see."""

    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="documents")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.STAFF)
    label = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    path = models.CharField(max_length=200)
    shown_as = models.CharField(max_length=40, blank=True)  # A media type that is safe to open in the browser.
    pages = models.PositiveIntegerField(null=True)
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    uploaded_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])
