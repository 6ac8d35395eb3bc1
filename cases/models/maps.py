from django.db import models

from cases.models.case import Case


class Pin(models.Model):
    """Where a site, or one BMP on it, is: in degrees of WGS 84."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="pins")
    marks = models.CharField(max_length=20, unique=True)  # The case's own number, or a BMP's.
    latitude = models.FloatField()
    longitude = models.FloatField()


class BaseMap(models.Model):
    """The one row that names the tile server. With none, no browser is sent to another site."""

    tile_url = models.CharField(max_length=500, blank=True)
    attribution = models.CharField(max_length=300, blank=True)
    attribution_url = models.CharField(max_length=300, blank=True)
    center = models.JSONField(null=True)  # Latitude and longitude.

    @classmethod
    def load(cls) -> "BaseMap":
        return cls.objects.first() or cls(pk=1)
