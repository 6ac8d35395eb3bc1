from django.db import models
from django.urls import reverse

from cases.models import Case


class AuditFinding(models.Model):
    """A task for as long as its check still finds it, or until staff close it. Once closed it is not raised again."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="audit_findings")
    check_name = models.CharField(max_length=60)
    row = models.BigIntegerField()
    text = models.TextField()
    found_on = models.DateField()
    closed_on = models.DateField(null=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["case", "check_name", "row"], name="each_fault_is_found_once")]

    def get_absolute_url(self) -> str:
        return reverse("close_finding", args=[self.pk])
