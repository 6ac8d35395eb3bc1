from django.conf import settings
from django.db import models

from cases.models import Document, Letter
from permits.models.permit import Permit


class ReleaseFinding(models.Model):
    """One step on one of the release conditions (195-8C(6)). The latest says where that condition stands."""

    class Status(models.TextChoices):
        SUBMITTED = "submitted", "Waiting for our review"
        MET = "met", "Met"
        NOT_MET = "not_met", "Not met"
        NOT_APPLICABLE = "not_applicable", "Does not apply"

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="findings")
    condition = models.CharField(max_length=30)
    status = models.CharField(max_length=20, choices=Status)
    note = models.TextField(blank=True)
    certified_by = models.CharField(max_length=300, blank=True)
    design_changes = models.TextField(blank=True)
    cover_percent = models.DecimalField(max_digits=7, decimal_places=4, null=True)
    all_surfaced = models.BooleanField(default=False)  # No soil needs plants, so there is no cover to measure.
    letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    evidence = models.ManyToManyField(Document, related_name="+")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]


class CloseOutRequest(models.Model):
    """The holder's word that the work is finished."""

    permit = models.OneToOneField(Permit, models.PROTECT, related_name="close_out_request")
    note = models.TextField(blank=True)
    asked_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
