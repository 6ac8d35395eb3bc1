from datetime import date

from django.conf import settings
from django.db import models

from cases.models.append_only import Permanent
from cases.models.case import Case


class Audience(models.TextChoices):
    STAFF = "staff", "Staff only"
    PARTIES = "parties", "The applicant's side only"
    EVERYONE = "everyone", "Staff and the applicant's side"


class Event(Permanent):
    case = models.ForeignKey(Case, models.PROTECT, related_name="events")
    kind = models.CharField(max_length=40)
    summary = models.TextField()
    detail = models.TextField(blank=True)
    happened_on = models.DateField()
    recorded_at = models.DateTimeField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.STAFF)
    documents = models.ManyToManyField("cases.Document", related_name="events")
    letter = models.ForeignKey("cases.Letter", models.PROTECT, null=True, related_name="events")  # Whose fate it tells.
    struck_on = models.DateField(null=True)

    class Meta:
        ordering = ["happened_on", "pk"]

    def strike(self, on: date) -> None:
        """The one change that an event allows. Its words stay, but only staff can read them."""
        self.struck_on, self.audience = on, Audience.STAFF
        models.QuerySet(Event).filter(pk=self.pk).update(struck_on=on, audience=Audience.STAFF)


class OpenMessage(models.Model):
    """A message from the applicant's side, until the office answers or dismisses it."""

    event = models.OneToOneField(Event, models.PROTECT, primary_key=True, related_name="+")
    case = models.ForeignKey(Case, models.PROTECT, related_name="open_messages")
