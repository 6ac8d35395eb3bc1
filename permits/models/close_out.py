from django.conf import settings
from django.db import models

from cases.models import Document
from cases.models.permanent import Permanent
from permits.models.permit import Permit


class ReleaseFinding(Permanent):
    """One step on one of the four release conditions (195-8C(6)). The latest says where that condition stands."""

    class Status(models.TextChoices):
        SUBMITTED = "submitted", "Waiting for our review"
        MET = "met", "Met"
        NOT_MET = "not_met", "Not met"
        NOT_APPLICABLE = "not_applicable", "Does not apply"

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="findings")
    condition = models.CharField(max_length=30)
    status = models.CharField(max_length=20, choices=Status)
    note = models.TextField(blank=True)
    evidence = models.ManyToManyField(Document, related_name="+")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
