from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from cases.models import Case, Document


class Complaint(models.Model):
    """What a resident reported. Its words and photos could identify them, so all of it is for staff alone."""

    class Subject(models.TextChoices):
        MUD = "mud", "Mud on a road"
        NO_PERMIT = "no_permit", "Digging or grading that may have no permit"
        RUNOFF = "runoff", "Muddy water or soil leaving a site"
        POND = "pond", "A stormwater pond or ditch that is not working"
        OTHER = "other", "Something else"

    number = models.CharField(max_length=20, unique=True)
    subject = models.CharField(max_length=20, choices=Subject)
    place = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    photos = models.ManyToManyField(Document, related_name="complaints")
    reporter = models.CharField(max_length=200, blank=True)
    contact = models.CharField(max_length=254, blank=True)
    received_on = models.DateField()
    taken_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="complaints")
    added_to = models.ForeignKey("enforcement.Violation", models.PROTECT, null=True, related_name="later_complaints")
    dismissal = models.TextField(blank=True)
    corrections = models.TextField(blank=True)  # Kept here: it may have no case, or move to another.
    handled_on = models.DateField(null=True, db_index=True)
    handled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(name="complaint_is_linked_or_dismissed", condition=Q(case=None) | Q(dismissal=""))
        ]

    def get_absolute_url(self) -> str:
        return reverse("complaint", args=[self.pk])
