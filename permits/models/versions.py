from django.db import models

from cases.models import Document, Letter
from cases.models.append_only import Permanent
from permits.models.permit import Permit


class PermitVersion(Permanent):
    """The permit as it stood from one day on. Its letter holds the whole text."""

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    reason = models.TextField()
    effective_on = models.DateField()
    holder = models.CharField(max_length=200)
    expires_on = models.DateField()
    plans = models.ManyToManyField(Document, related_name="+")
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["permit", "number"], name="one_of_each_permit_version")]
