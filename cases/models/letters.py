from datetime import date, timedelta

from django.conf import settings
from django.db import models

from cases.models.case import Case
from cases.models.documents import Document
from cases.models.mail import Mail
from cases.models.parties import Party


class Letter(models.Model):
    """Frozen when issued: nothing changes `content` or `html`, and `pdf` is made once from them."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="letters")
    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=300)
    content = models.JSONField()
    html = models.TextField()
    pdf = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    dated = models.DateField()
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    stops_clock = models.BooleanField(default=False)
    released = models.BooleanField(default=False)  # The applicant's side can see it.
    canceled = models.BooleanField(default=False)
    appealable = models.BooleanField(default=False)  # It states a decision, and says how to appeal it.
    appeal_by = models.DateField(null=True)  # The last day that it gave.
    stayed = models.BooleanField(default=False)  # An appeal has put what it announces on hold.

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return f"/letters/{self.pk}/"


class Delivery(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", "Waits until the applicant's letter is sent"
        TO_PRINT = "to_print", "In the print tray"
        SENT = "sent", "Sent"
        CANCELED = "canceled", "Not sent"

    class How(models.TextChoices):
        MAILED = "mailed", "Mailed"
        CERTIFIED = "certified", "Sent by certified mail"
        HANDED_OVER = "handed_over", "Handed over"
        ONLINE = "online", "Sent online"

    letter = models.ForeignKey(Letter, models.PROTECT, related_name="deliveries")
    party = models.ForeignKey(Party, models.PROTECT, null=True, related_name="deliveries")
    is_addressee = models.BooleanField()
    name = models.CharField(max_length=200)
    address = models.JSONField()  # The lines for the envelope window, name first.
    email = models.EmailField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    mail = models.OneToOneField(Mail, models.PROTECT, null=True, related_name="delivery")
    how = models.CharField(max_length=20, choices=How, blank=True)
    sent_on = models.DateField(null=True)
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    served_by = models.CharField(max_length=200, blank=True)  # Who mailed or handed it over, if not `sent_by`.
    tracking_number = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["state"])]


class AppealLimit(models.Model):
    """The office's time limit for appeals, which letters state. The ordinance sets none, so there may be no row."""

    days = models.PositiveIntegerField()

    @classmethod
    def last_day(cls, decided_on: date) -> date | None:
        limit = cls.objects.first()
        return decided_on + timedelta(days=limit.days) if limit else None
