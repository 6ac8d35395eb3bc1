from django.db import models


class LegalOffices(models.Model):
    """The one row that names the court, the attorney and the Board of Appeals' address."""

    court_name = models.CharField(max_length=200, blank=True)
    court_address = models.TextField(max_length=300, blank=True)
    court_is_municipal = models.BooleanField(default=False)
    attorney_name = models.CharField(max_length=200, blank=True)
    attorney_address = models.TextField(max_length=300, blank=True)
    board_address = models.TextField(max_length=300, blank=True)

    @classmethod
    def load(cls) -> "LegalOffices":
        return cls.objects.first() or cls(pk=1)
