"""What a notice of violation demands, the proof that it arrived, and the holder's answer (195-13B)."""

from datetime import date

from django.conf import settings
from django.db import models

from cases.models import Document, Letter
from enforcement.models.appeal import Appeal
from enforcement.models.violation import NOTICE, OPEN, Violation


class ActionQuerySet(models.QuerySet["Action"]):
    def outstanding(self) -> "ActionQuerySet":
        return self.filter(violation__state__in=OPEN, replaced=False, done_on=None)

    def overdue(self, today: date) -> "ActionQuerySet":
        stayed = Violation.objects.filter(letters__kind=NOTICE, letters__appeals__in=Appeal.objects.staying())
        return self.outstanding().filter(due_on__lt=today, notice__sent_on__isnull=False).exclude(violation__in=stayed)


class Action(models.Model):
    """One remedial action and its date."""

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="actions")
    notice = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    due_on = models.DateField()
    asks_for = models.CharField(max_length=30, blank=True)  # The kind of application that it demands, if any.
    done_on = models.DateField(null=True)  # As staff verified it.
    replaced = models.BooleanField(default=False)  # By a later notice.
    staff_told = models.BooleanField(default=False)  # That it is overdue.

    objects = ActionQuerySet.as_manager()

    class Meta:
        ordering = ["due_on", "pk"]


class ReceiptCheck(models.Model):
    """An attempt to verify that a mailed notice or order was received."""

    class How(models.TextChoices):
        RETURN_RECEIPT = "return_receipt", "Return receipt"
        TRACKING = "tracking", "Postal tracking"
        PHONE = "phone", "Phone call"
        VISIT = "visit", "In person"
        WRITING = "writing", "Their own letter or message"

    letter = models.ForeignKey(Letter, models.PROTECT, related_name="receipt_checks")
    how = models.CharField(max_length=20, choices=How)
    received = models.BooleanField()
    note = models.TextField(blank=True)
    documents = models.ManyToManyField(Document, related_name="receipt_checks")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    struck = models.BooleanField(default=False)  # It was entered by mistake.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_how_display()}: receipt {'confirmed' if self.received else 'not confirmed'}"


class Fix(models.Model):
    """The holder's word that the violation has been corrected."""

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="fixes")
    note = models.TextField()
    photos = models.ManyToManyField(Document, related_name="+")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    struck = models.BooleanField(default=False)  # It was entered by mistake.

    class Meta:
        ordering = ["pk"]
