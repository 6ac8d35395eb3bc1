from django.db import models

from permits.models.permit import Permit


class OldPermit(models.Model):
    """What an application would have said about a permit from before the portal."""

    permit = models.OneToOneField(Permit, models.PROTECT, related_name="old")
    disturbed_sq_ft = models.DecimalField(max_digits=14, decimal_places=2, null=True)
