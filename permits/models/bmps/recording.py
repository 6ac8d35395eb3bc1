from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q

from cases.law import law, local_label
from cases.models import Case, Document, Letter
from ordinance.agreements import first_day_modified
from permits.models.bmps.agreement import Agreement


def things_recorded() -> Sequence[tuple[str, object]]:
    return Recording.What.choices


class Recording(models.Model):
    """A document on file at the Register of Deeds (195-12C(3), (4))."""

    class What(models.TextChoices):
        AGREEMENT = "agreement", "Agreement"
        EASEMENT = "easement", "Drainage or access easement"
        MODIFICATION = "modification", local_label("Modification by the Village")

    agreement = models.ForeignKey(Agreement, models.PROTECT, related_name="recordings")
    what = models.CharField(max_length=20, choices=things_recorded)
    description = models.CharField(max_length=200, blank=True)
    document_number = models.CharField(max_length=40)
    recorded_on = models.DateField()
    plat_number = models.CharField(max_length=40, blank=True)
    plat_recorded_on = models.DateField(null=True)
    copies = models.ManyToManyField(Document, related_name="+")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]


class Modification(models.Model):
    """A change that the Village makes by itself, after notice (195-12B(11))."""

    agreement = models.ForeignKey(Agreement, models.PROTECT, related_name="modifications")
    text = models.TextField()
    reason = models.TextField()
    notices = models.ManyToManyField(Letter, related_name="+")
    proposed_on = models.DateField()
    effective_on = models.DateField(null=True)
    dropped_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="modification_ends_one_way", condition=Q(effective_on=None) | Q(dropped_on=None)
            )
        ]
        indexes = [
            models.Index(
                fields=["agreement"], condition=models.Q(effective_on=None, dropped_on=None), name="open_modifications"
            )
        ]

    @property
    def case(self) -> Case:
        return self.agreement.case

    @property
    def is_pending(self) -> bool:
        return not (self.effective_on or self.dropped_on)

    @property
    def first_day(self) -> date | None:
        """Counted from the last notice to go out. Unknown while any is unsent."""
        sent = list(self.notices.values_list("sent_on", flat=True))
        days = [day for day in sent if day]
        return first_day_modified(max(days), law()) if days and len(days) == len(sent) else None
